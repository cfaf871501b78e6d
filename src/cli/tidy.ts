import { Auditor } from '../core/audit/auditor.ts';
import { finish } from '../core/base/steps.ts';
import { clip, count } from '../core/base/wording.ts';
import { clutterOf, revocations, splitRefused } from '../core/fixes/bulk.ts';
import { whereOf } from '../core/model/located.ts';
import { prepareWrite } from '../workspace/write-fix.ts';
import { type Command, TEXT_OR_JSON } from './command.ts';
import { SCOPE, checkSettings, projectFor } from './report.ts';
import { printResult, wantsJson } from './result.ts';
import { confirm, print, tell } from './terminal.ts';
import { tellUnread } from './unread.ts';

export const tidy: Command = {
  name: 'tidy',
  summary: 'List the allow rules that are covered, dead or one-off, and remove them',
  flags: { yes: { help: 'Remove them without asking' }, ...SCOPE, ...TEXT_OR_JSON },
  async run(input) {
    const project = projectFor(input);
    const sources = project.read();
    const audit = finish(new Auditor().steps({ context: project.context, sources }));
    checkSettings(audit);
    const unread = tellUnread(
      [...audit.sources, ...sources.filter(({ isFolder }) => isFolder)],
      audit.place,
      'It is left as it is.',
    );
    const { possible: clutter, refused } = splitRefused(clutterOf(audit.grants));
    refused.forEach((reason) => tell(reason));
    const fixes = revocations(clutter);
    if (!wantsJson(input)) {
      print(
        clutter
          .map((each) => `${whereOf(each)}  ${clip(each.grant.text, 80)}  (${each.reason})\n`)
          .join(''),
      );
    }
    for (const loosened of fixes.flatMap(({ loosens }) => loosens)) {
      tell(`This would also loosen something: ${loosened}`);
    }

    const rules = count(clutter.length, 'rule');
    const removed = clutter.length > 0 && (input.has('yes') || (await confirm(`Remove ${rules}?`)));
    if (removed) for (const write of fixes.map(prepareWrite)) write();
    const outcome =
      clutter.length === 0
        ? `Nothing to tidy${unread > 0 ? ' in the files that can be read' : ''}.`
        : removed
          ? `Removed ${rules}.`
          : `${rules} can go. Run tidy --yes to remove ${clutter.length > 1 ? 'them' : 'it'}.`;
    return printResult(
      input,
      {
        rules: clutter.map(({ id, path, line, grant, reason }) => ({
          id,
          path,
          line,
          text: grant.text,
          reason,
        })),
        removed,
      },
      [outcome],
    );
  },
};
