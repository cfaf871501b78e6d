// A row of the Audit view, as plain data.
import type { Risk } from '../core/base/risk.ts';
import type { Machine, Spot } from '../core/model/source.ts';
import type { Problem, RatedGrant } from '../core/rules/results.ts';
import { isPending } from '../workspace/state-revocation.ts';

export interface Row {
  id: string;
  label: string;
  description?: string;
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
  /** The grant of a leaf, or all the grants under a group. */
  grants: RatedGrant[];
}

/** How many rows a person takes in without scrolling. */
export const AT_A_GLANCE = 15;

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
