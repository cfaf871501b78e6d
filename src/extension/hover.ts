import { type Disposable, Hover, MarkdownString, languages } from 'vscode';
import { codeSpan, escaped } from '../core/reports/markdown-text.ts';
import type { RatedGrant } from '../core/rules/results.ts';
import type { Masked } from '../core/secrets/mask.ts';
import { illustrate } from '../core/witness/illustrations.ts';
import type { Audits } from './audits.ts';
import { rangeOf } from './documents.ts';
import { pathOf } from './open-documents.ts';

const HEADINGS = {
  allow: { covered: 'Lets run', missed: 'Does not let run' },
  ask: { covered: 'Asks about', missed: 'Misses' },
  deny: { covered: 'Refuses', missed: 'Misses' },
};

/** Over a grant, shows what it covers and what it does not. */
export function showHovers(audits: Audits): Disposable {
  return languages.registerHoverProvider([{ scheme: 'file' }, { scheme: 'vscode-userdata' }], {
    provideHover(document, position) {
      const path = pathOf(document.uri);
      const offset = document.offsetAt(position);
      const rated = audits.grants.find(
        ({ source, span }) => source.path === path && span.start <= offset && offset < span.end,
      );
      if (!rated) return undefined;

      const paragraphs = [headlineOf(rated), ...examplesOf(rated)];
      return new Hover(new MarkdownString(paragraphs.join('\n\n')), rangeOf(rated));
    },
  });
}

function headlineOf({ grant, risk, reason }: RatedGrant): string {
  const gives = grant.effect === 'allow' || grant.effect === 'setting';
  const verdict = gives ? risk : grant.effect;
  return `**${grant.source.agent.name}** · ${verdict} · ${escaped(reason)}`;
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
