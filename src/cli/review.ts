import { toJson } from '../core/reports/json.ts';
import { shownPath } from '../core/results.ts';
import { reveal } from '../core/secrets/mask.ts';
import { isUnknown } from '../core/source.ts';
import { count } from '../core/wording.ts';
import { Baselines } from '../workspace/baselines.ts';
import { readHistory } from '../workspace/history.ts';
import { type Command, TEXT_OR_JSON } from './command.ts';
import { projectFor } from './report.ts';
import { print, tell } from './terminal.ts';

export const review: Command = {
  name: 'review',
  summary: 'Take the sources outside git, as they are now, as their baseline',
  flags: TEXT_OR_JSON,
  async run(input) {
    const project = projectFor(input);
    const chosen = new Baselines(project, await readHistory(project)).review(project.read());
    for (const source of chosen.filter(isUnknown)) tell(`${shownPath(source, project.context)} cannot be read, so it keeps its old baseline.`);
    const files = chosen.filter((source) => !isUnknown(source)).map((source) => shownPath(source, project.context));
    print(input.value('format') === 'json' ? toJson({ files }) : `${files.map((path) => `${reveal(path)}\n`).join('')}Marked ${count(files.length, 'file')} outside git as reviewed.\n`);
    return 0;
  },
};
