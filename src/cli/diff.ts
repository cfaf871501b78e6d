import { type AuditInput, Auditor } from '../core/audit/auditor.ts';
import { finish } from '../core/base/steps.ts';
import { inProject } from '../core/model/source.ts';
import { Baselines } from '../workspace/baselines.ts';
import { UserError } from '../workspace/errors.ts';
import { readHistory, readStaged } from '../workspace/history.ts';
import type { Project } from '../workspace/project.ts';
import type { Command, Input } from './command.ts';
import { exitCode, printReport, projectToReport, reportFlags, wantsOwnFiles } from './report.ts';
import { tell } from './terminal.ts';

type Change = Pick<AuditInput, 'sources' | 'baselines' | 'unreviewed'>;

export const diff: Command = {
  name: 'diff',
  operands: '[DIR]',
  summary: 'Show what got wider since git HEAD, or since the last review',
  flags: {
    ...reportFlags('low'),
    base: { value: 'REV', help: 'Compare with this commit in place of HEAD' },
    staged: { help: 'Judge what is staged, not what is on disk' },
  },
  async run(input) {
    const project = await projectToReport(input);
    const change = input.has('staged')
      ? await stagedChange(project, input.value('base'))
      : await changeOnDisk(project, input);
    const audit = finish(
      new Auditor().steps({ context: project.context, changesOnly: true, ...change }),
    );
    printReport(audit, input, { all: true, whenClean: 'Nothing got wider', compared: true });
    return exitCode(audit, input, 'low');
  },
};

async function changeOnDisk(project: Project, input: Input): Promise<Change> {
  const sources = project.read();
  const store = new Baselines(project, await readHistory(project, input.value('base')));
  if (store.faults.length > 0) throw new UserError(store.faults.join('\n'));
  if (!project.repository) {
    tell(
      `${project.root} is in no git repository, so its files are compared with their last review.`,
    );
  }
  const { baselines, unreviewed } = finish(store.comparing(sources));
  const wanted = [...baselines].filter(([, old]) => wantsOwnFiles(input) || !old || inProject(old));
  return { sources, unreviewed, baselines: new Map(wanted) };
}

/** A commit is judged by what it holds, with none of the user's own files, so that it fares the same on every machine. */
export async function stagedChange(project: Project, base?: string): Promise<Change> {
  const { staged, committed } = await readStaged(project, base);
  const texts = new Map(staged.map(({ path, text }) => [path, text]));
  const old = new Set(committed.map(({ path }) => path));
  return {
    sources: staged.map((file) => project.parse(file)),
    baselines: new Map([
      ...staged.filter(({ path }) => !old.has(path)).map(({ path }) => [path, null] as const),
      ...committed
        .filter(({ path, text }) => texts.get(path) !== text)
        .map((file) => [file.path, project.parse(file, 'baseline')] as const),
    ]),
  };
}
