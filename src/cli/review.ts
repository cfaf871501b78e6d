import { reviewProject } from '../app/review.ts';
import { count } from '../core/base/wording.ts';
import { shownPath } from '../core/model/located.ts';
import { type Command, TEXT_OR_JSON } from './command.ts';
import { projectFor } from './report.ts';
import { printResult } from './result.ts';
import { tellUnread } from './unread.ts';

export const reviewCommand: Command = {
  name: 'review',
  summary: 'Take the sources outside git, as they are now, as their baseline',
  doing: 'Reading the rules',
  flags: TEXT_OR_JSON,
  async run(input) {
    const project = projectFor(input);
    const { reviewed, unread } = await reviewProject(project);
    tellUnread(unread, project.context, 'It keeps its old baseline.');

    const files = reviewed.map((source) => shownPath(source, project.context));
    return printResult(input, { files }, [
      ...files,
      `Marked ${count(files.length, 'file')} outside git as reviewed.`,
    ]);
  },
};
