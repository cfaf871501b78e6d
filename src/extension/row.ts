// A row of the Audit view, as plain data.
import { broadGrants, canNarrow } from '../app/narrow.ts';
import type { UsageGrant } from '../app/usage.ts';
import { shortHash } from '../core/base/hash.ts';
import type { Risk } from '../core/base/risk.ts';
import type { Machine, Spot } from '../core/model/source.ts';
import type { Problem, RatedGrant } from '../core/rules/results.ts';
import { isPending } from '../workspace/state-revocation.ts';
import type { Target } from './protection-tables.ts';
import { useInFull, useInWords } from './use-wording.ts';

export interface Row {
  id: string;
  label: string;
  description?: string;
  /** It stays in sight however narrow the view is. */
  count?: number;
  /** It colours the icon. */
  risk: Risk;
  /** By default, the icon of the risk. */
  icon?: string;
  /** The paragraphs of its hover, as plain text. */
  hover?: string[];
  /** A group's rows are made when it is opened. */
  children?: () => Row[];
  expanded?: boolean;
  problem?: Problem;
  /** What a click opens. By default, its problem or its grant. */
  spot?: Spot;
  /** What a click runs, for a row that is a button. */
  action?: { command: string; on?: Row };
  /** The grant of a leaf, or all the grants under a group. */
  grants: RatedGrant[];
  /** Where its protection is recorded. */
  target?: Target;
  /** The buttons of a row about protections. */
  offers?: ('protect' | 'reapply' | 'ungated')[];
}

/** How many rows a person takes in without scrolling. */
export const AT_A_GLANCE = 15;

/** Names a grant from one audit to the next, in a workspace of any number of folders. */
export const keyOf = ({ source, id }: RatedGrant): string => `${shortHash(source.path)}-${id}`;

/** The grants for which "Narrow…" is offered. */
export const narrowable = (grants: readonly RatedGrant[]): RatedGrant[] =>
  broadGrants(grants).filter(canNarrow);

/** Only medium and high colour a group. */
export function worstOf(items: readonly { risk: Risk }[]): Risk {
  if (items.some(({ risk }) => risk === 'high')) return 'high';
  if (items.some(({ risk }) => risk === 'medium')) return 'medium';
  return 'safe';
}

/** A revoked approval stays in view until it is really gone. */
export function withPending(row: Row, machine: Machine): Row {
  if (!row.grants.some(({ grant }) => isPending(machine, grant))) return row;
  return {
    ...row,
    icon: 'history',
    description: 'pending: goes when you quit VS Code',
    hover: [row.label, 'It is revoked, but still counts until VS Code has quit altogether.'],
  };
}

/** Adds what the histories say of a row's grant. A narrow view cuts the end of a row off. */
export function withUse(row: Row, use: UsageGrant | undefined): Row {
  const words = useInWords(use);
  const inFull = useInFull(use);
  if (!words || !inFull) return row;

  const isWidened = row.problem?.some(({ widening }) => widening);
  const parts = isWidened ? [row.description, words] : [words, row.description];
  const description = parts.filter(Boolean).join(' · ');
  return { ...row, description, hover: row.hover && [...row.hover, inFull] };
}
