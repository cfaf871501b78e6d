import { planRevoke } from '../app/revoke.ts';
import { scanWithoutGit } from '../app/scan.ts';
import { planTidy } from '../app/tidy.ts';
import { checkSettings, unreadAmong } from '../app/unread.ts';
import { clip, count } from '../core/base/wording.ts';
import { whereOf } from '../core/model/located.ts';
import type { RatedGrant } from '../core/rules/results.ts';
import { prepareWrites } from '../workspace/write-fix.ts';
import { type Command, TEXT_OR_JSON } from './command.ts';
import { SCOPE, projectFor } from './report.ts';
import { printResult, wantsJson } from './result.ts';
import { confirm, print, tell } from './terminal.ts';
import { tellUnread } from './unread.ts';

export const tidyCommand: Command = {
  name: 'tidy',
  summary: 'List the allow rules that are covered, dead or one-off, and remove them',
  flags: { yes: { help: 'Remove them without asking' }, ...SCOPE, ...TEXT_OR_JSON },
  async run(input) {
    const project = projectFor(input);
    const sources = project.read();
    const audit = scanWithoutGit(project, sources);
    checkSettings(audit);
    const unread = unreadAmong(audit.sources, sources);
    tellUnread(unread, audit.place, 'It is left as it is.');

    const { remove, spare, refused } = planTidy(audit.grants);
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
    return printResult(input, json, [outcomeOf(remove.length, removed, unread.length > 0)]);
  },
};

const headOf = (rule: RatedGrant): string => `${whereOf(rule)}  ${clip(rule.grant.text, 80)}`;
const removedLine = (rule: RatedGrant): string => `${headOf(rule)}  (${rule.reason})\n`;
const sparedLine = (rule: RatedGrant): string => `${headOf(rule)}  (stays: ${rule.reason})\n`;

function ruleJson({ id, path, line, grant, reason }: RatedGrant): object {
  return { id, path, line, text: grant.text, reason };
}

function outcomeOf(amount: number, removed: boolean, someUnread: boolean): string {
  if (amount === 0) {
    return someUnread ? 'Nothing to tidy in the files that can be read.' : 'Nothing to tidy.';
  }
  const rules = count(amount, 'rule');
  if (removed) return `Removed ${rules}.`;
  const them = amount > 1 ? 'them' : 'it';
  return `${rules} can go. Run tidy --yes to remove ${them}.`;
}
