import { type Disposable, Hover, MarkdownString, languages } from 'vscode';
import { codeSpan, escaped } from '../core/reports/markdown-text.ts';
import { illustrate } from '../core/witness/illustrations.ts';
import type { Audits } from './audits.ts';
import { rangeOf } from './documents.ts';
import { pathOf } from './open-documents.ts';

const HEADINGS = {
  allow: ['Lets run', 'Does not let run'],
  ask: ['Asks about', 'Misses'],
  deny: ['Refuses', 'Misses'],
};

/** Over a grant, shows what it covers and what it does not. */
export function showHovers(audits: Audits): Disposable {
  return languages.registerHoverProvider([{ scheme: 'file' }, { scheme: 'vscode-userdata' }], {
    provideHover(document, position) {
      const [path, offset] = [pathOf(document.uri), document.offsetAt(position)];
      const rated = audits.grants.find(
        ({ source, span }) => source.path === path && span.start <= offset && offset < span.end,
      );
      if (!rated) return undefined;
      const { grant, policy, risk, reason } = rated;
      const lines = [
        `**${grant.source.agent.name}** · ${grant.effect === 'allow' || grant.effect === 'setting' ? risk : grant.effect} · ${escaped(reason)}`,
      ];
      if (grant.role === 'rule' && !grant.dead) {
        const { covered, missed } = illustrate(grant, policy);
        [covered, missed].forEach(
          (examples, index) =>
            examples.length > 0 &&
            lines.push(
              `${HEADINGS[grant.effect][index]}:\n${examples.map((example) => `- ${codeSpan(example)}`).join('\n')}`,
            ),
        );
      }
      return new Hover(new MarkdownString(lines.join('\n\n')), rangeOf(rated));
    },
  });
}
