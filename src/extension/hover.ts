import { setTimeout as sleep } from 'node:timers/promises';
import {
  type Disposable,
  Hover,
  MarkdownString,
  type Position,
  type TextDocument,
  languages,
} from 'vscode';
import { agentOf } from '../core/model/grant.ts';
import { codeSpan, escaped } from '../core/reports/markdown-text.ts';
import type { RatedGrant } from '../core/rules/results.ts';
import type { Masked } from '../core/secrets/mask.ts';
import { illustrate } from '../core/witness/illustrations.ts';
import type { Audits } from './audits.ts';
import { rangeOf } from './documents.ts';
import type { Histories } from './histories.ts';
import { pathOf } from './open-documents.ts';
import { useInFull } from './use-wording.ts';

/** A hover does not wait for a long history. The next one has its count. */
const PATIENCE_MS = 500;

const HEADINGS = {
  allow: { covered: 'Lets run', missed: 'Does not let run' },
  ask: { covered: 'Asks about', missed: 'Misses' },
  deny: { covered: 'Refuses', missed: 'Misses' },
};

/** Over a grant, shows how much it was used, what it covers and what it does not. */
export function showHovers(audits: Audits, histories: Histories): Disposable {
  return languages.registerHoverProvider([{ scheme: 'file' }, { scheme: 'vscode-userdata' }], {
    async provideHover(document, position) {
      const rated = grantAt(audits, document, position);
      if (!rated) return undefined;

      await Promise.race([histories.ensureFresh(), sleep(PATIENCE_MS)]);
      const use = useInFull(histories.useOf(rated));
      const paragraphs = [headlineOf(rated)];
      if (use) paragraphs.push(escaped(use));
      paragraphs.push(...examplesOf(rated));
      return new Hover(new MarkdownString(paragraphs.join('\n\n')), rangeOf(rated));
    },
  });
}

export function grantAt(
  audits: Audits,
  document: TextDocument,
  position: Position,
): RatedGrant | undefined {
  const path = pathOf(document.uri);
  const offset = document.offsetAt(position);
  return audits.grants.find(
    ({ source, span }) => source.path === path && span.start <= offset && offset < span.end,
  );
}

function headlineOf({ grant, risk, reason }: RatedGrant): string {
  const gives = grant.effect === 'allow' || grant.effect === 'setting';
  const verdict = gives ? risk : grant.effect;
  return `**${agentOf(grant).name}** · ${verdict} · ${escaped(reason)}`;
}

function examplesOf({ grant, policy }: RatedGrant): string[] {
  if (grant.role !== 'rule' || grant.dead) return [];
  const { covered, missed } = illustrate(grant, policy);
  const headings = HEADINGS[grant.effect];
  return [...listOf(headings.covered, covered), ...listOf(headings.missed, missed)];
}

function listOf(heading: string, examples: readonly Masked[]): string[] {
  if (examples.length === 0) return [];
  const items = examples.map((example) => `- ${codeSpan(example)}`);
  return [[`${heading}:`, ...items].join('\n')];
}
