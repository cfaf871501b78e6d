import { accept } from '../app/accept.ts';
import { nameOf } from '../app/find-finding.ts';
import { openTeamProject } from '../app/team-project.ts';
import { describeMatter } from '../core/agents/grantwatch/acceptance-setting.ts';
import { CONFIG_PATH } from '../core/agents/grantwatch/profile.ts';
import { isAcceptable } from '../core/audit/acceptances.ts';
import { unique } from '../core/base/collections.ts';
import { worstFirst } from '../core/base/risk.ts';
import { clip } from '../core/base/wording.ts';
import type { Finding } from '../core/rules/results.ts';
import { quote } from '../core/shell/quote.ts';
import { UserError } from '../workspace/errors.ts';
import { thisMachine, toCorePath } from '../workspace/machine.ts';
import { type Command, TEXT_OR_JSON } from './command.ts';
import { fromHere } from './from-here.ts';
import { printResult } from './result.ts';
import { tell } from './terminal.ts';

export const acceptCommand: Command = {
  name: 'accept',
  operands: 'PATH:LINE|ID…',
  summary: 'Let a finding pass scan and the commit hook. The reviewer still sees it',
  doing: 'Auditing',
  flags: {
    reason: { value: 'TEXT', repeated: 'refused', help: 'Why it is acceptable. This is needed' },
    ...TEXT_OR_JSON,
  },
  async run(input) {
    const reason = input.value('reason');
    if (reason === undefined) {
      throw new UserError('accept needs --reason TEXT, which the reviewer is shown.');
    }
    const from = toCorePath('.');
    const project = await openTeamProject(from, thisMachine());
    const accepted = (await accept(project, input.operands, { reason, from })).sort(worstFirst);

    const lines = accepted.map(
      (terms) =>
        `Accepted ${clip(describeMatter(terms), 160)} in ${terms.path} (${terms.risk}: ${terms.rules.join(', ')})`,
    );
    const next = `Commit it with the change: git add ${quote(fromHere(project.root, CONFIG_PATH))}`;
    return printResult(
      input,
      { accepted, files: [CONFIG_PATH] },
      project.repository ? [...lines, next] : lines,
    );
  },
};

/** For a person whose commit these findings have stopped. */
export function suggestAccept(failing: readonly Finding[], all: readonly Finding[]): void {
  // No acceptance can be written into settings that are broken.
  if (all.some(({ rule, path }) => rule === 'unreadable' && path === CONFIG_PATH)) return;

  const names = unique(failing.filter(isAcceptable).map((finding) => nameOf(finding, all)));
  if (names.length === 0) return;
  tell('If this is wanted, say why and commit again. The reviewer will see your reason.');
  tell(`  grantwatch accept ${names.map(quote).join(' ')} --reason "WHY"`);
  tell(`  git add ${CONFIG_PATH}`);
}
