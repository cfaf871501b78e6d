import { count } from '../core/base/wording.ts';
import { shownPath } from '../core/model/located.ts';
import { isUnknown } from '../core/model/source.ts';
import { Baselines } from '../workspace/baselines.ts';
import { readHistory } from '../workspace/history.ts';
import { type Command, TEXT_OR_JSON } from './command.ts';
import { projectFor } from './report.ts';
import { printResult } from './result.ts';
import { tellUnread } from './unread.ts';

export const review: Command = {
  name: 'review',
  summary: 'Take the sources outside git, as they are now, as their baseline',
  flags: TEXT_OR_JSON,
  async run(input) {
    const project = projectFor(input);
    const sources = project.read();
    const chosen = new Baselines(project, await readHistory(project)).review(sources);
    tellUnread(
      [...chosen, ...sources.filter(({ isFolder }) => isFolder)],
      project.context,
      'It keeps its old baseline.',
    );
    const files = chosen
      .filter((source) => !isUnknown(source))
      .map((source) => shownPath(source, project.context));
    return printResult(input, { files }, [
      ...files,
      `Marked ${count(files.length, 'file')} outside git as reviewed.`,
    ]);
  },
};
