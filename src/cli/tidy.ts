import { planRevoke } from '../app/revoke.ts';
import { rateGrants } from '../app/scan.ts';
import { planTidy } from '../app/tidy.ts';
import { checkSettings, unreadAmong } from '../app/unread.ts';
import { clip, count } from '../core/base/wording.ts';
import { whereOf } from '../core/model/located.ts';
import type { RatedGrant } from '../core/rules/results.ts';
import { UserError } from '../workspace/errors.ts';
import { prepareWrites } from '../workspace/write-fix.ts';
import { type Command, type Input, TEXT_OR_JSON } from './command.ts';
import { SINCE } from './histories.ts';
import { SCOPE, projectFor } from './report.ts';
import { printResult, wantsJson } from './result.ts';
import { confirm, print, tell } from './terminal.ts';
import { unusedPlan } from './tidy-unused.ts';
import { tellUnread } from './unread.ts';

export const tidyCommand: Command = {
  name: 'tidy',
  summary: 'List the allow rules that are covered, dead or one-off, and remove them',
  doing: 'Looking for needless rules',
  flags: {
    yes: { help: 'Remove them without asking' },
    unused: { help: "Take the rules that the agents' histories show no use of instead" },
    ...SINCE,
    ...SCOPE,
    ...TEXT_OR_JSON,
  },
  async run(input) {
    if (input.has('since') && !input.has('unused')) throw new UserError('--since needs --unused.');
    const project = projectFor(input);
    const sources = project.read();
    const audit = rateGrants(project, sources);
    checkSettings(audit);
    const unread = unreadAmong(audit.sources, sources);
    tellUnread(unread, audit.place, 'It is left as it is.');

    const { remove, spare, refused } = input.has('unused')
      ? await unusedPlan(input, project, sources, audit.grants)
      : planTidy(audit.grants);
    for (const reason of refused) tell(reason);
    const { fixes, loosens } = planRevoke(remove);
    if (!wantsJson(input)) print([...remove.map(removedLine), ...spare.map(sparedLine)].join(''));
    for (const loosened of loosens) tell(`This would also loosen something: ${loosened}`);

    const question = `Remove ${count(remove.length, 'rule')}?`;
    const removed = remove.length > 0 && (input.has('yes') || (await confirm(question)));
    if (removed) {
      const write = prepareWrites(fixes);
      write();
    }

    const json = { rules: remove.map(ruleJson), removed, spared: spare.map(ruleJson) };
    const command = ['tidy', ...repeatedFlags(input), '--yes'].join(' ');
    return printResult(input, json, [
      outcomeOf(remove.length, removed, unread.length > 0, command),
    ]);
  },
};

const headOf = (rule: RatedGrant): string => `${whereOf(rule)}  ${clip(rule.grant.text, 80)}`;
const removedLine = (rule: RatedGrant): string => `${headOf(rule)}  (${rule.reason})\n`;
const sparedLine = (rule: RatedGrant): string => `${headOf(rule)}  (stays: ${rule.reason})\n`;

function ruleJson({ id, path, line, grant, reason }: RatedGrant): object {
  return { id, path, line, text: grant.text, reason };
}

/** The flags that chose the rules, without which the advised command would remove others. */
function repeatedFlags(input: Input): string[] {
  const valued = ['since', 'scope'].filter((flag) => input.has(flag));
  const flags = valued.map((flag) => `--${flag} ${input.value(flag)}`);
  return input.has('unused') ? ['--unused', ...flags] : flags;
}

function outcomeOf(amount: number, removed: boolean, someUnread: boolean, command: string): string {
  if (amount === 0) {
    return someUnread ? 'Nothing to tidy in the files that can be read.' : 'Nothing to tidy.';
  }
  const rules = count(amount, 'rule');
  if (removed) return `Removed ${rules}.`;
  const them = amount > 1 ? 'them' : 'it';
  return `${rules} can go. Run ${command} to remove ${them}.`;
}
