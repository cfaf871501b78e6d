import { leaveOutIgnoredFiles } from '../app/own-files.ts';
import { checkSettings } from '../app/unread.ts';
import { type Risk, atLeast } from '../core/base/risk.ts';
import { auditAnnotations } from '../core/reports/github.ts';
import { auditJson } from '../core/reports/json.ts';
import { auditMarkdown } from '../core/reports/markdown.ts';
import { auditSarif } from '../core/reports/sarif.ts';
import { auditText } from '../core/reports/text.ts';
import type { Audit } from '../core/rules/results.ts';
import { thisMachine, toCorePath } from '../workspace/machine.ts';
import { type Project, openProject } from '../workspace/project.ts';
import { isPending } from '../workspace/state-revocation.ts';
import type { Flag, Input } from './command.ts';
import { optimizeLightly, spareMemory } from './engine.ts';
import { print, wantsColour } from './terminal.ts';

/** With more files than this, an audit runs for long enough that V8 optimizes its code. */
const FILES_OF_SHORT_RUN = 30;
/** An audit of this many files takes about 200 MB. */
const FILES_THAT_FILL_MEMORY = 1200;

export const FORMAT: Record<string, Flag> = {
  format: {
    choices: ['text', 'json', 'sarif', 'markdown', 'github'],
    repeated: 'overrides',
    help: 'How to print the report (default: text)',
  },
};
export const SCOPE: Record<string, Flag> = {
  scope: {
    choices: ['all', 'project'],
    help: "With project, the user's own files are left out (default: all, but project for markdown, sarif and github)",
  },
};

type Floor = Risk | 'never';

export const reportFlags = (failOn: Floor): Record<string, Flag> => ({
  ...FORMAT,
  ...SCOPE,
  ...failOnFlag(failOn),
});

export const failOnFlag = (failOn: Floor): Record<string, Flag> => ({
  'fail-on': {
    choices: ['high', 'medium', 'low', 'never'],
    repeated: 'overrides',
    help: `Exit with 1 at this risk or above (default: ${failOn})`,
  },
});

/** A report for others leaves out the user's own files, unless it is asked for them. */
export function wantsOwnFiles(input: Input): boolean {
  if (input.has('scope')) return input.value('scope') === 'all';
  return !isForOthers(input);
}

const isForOthers = (input: Input): boolean =>
  ['markdown', 'sarif', 'github'].includes(input.value('format') ?? 'text');

export function projectFor(input: Input, folder = input.operands[0]): Project {
  const project = openProject(toCorePath(folder ?? '.'), thisMachine(), wantsOwnFiles(input));
  const files = project.discovery.files.length;
  if (files > FILES_OF_SHORT_RUN) optimizeLightly();
  if (files > FILES_THAT_FILL_MEMORY) spareMemory();
  return project;
}

/** In a report for others, a git-ignored local file counts among the user's own. */
export async function projectToReport(input: Input): Promise<Project> {
  const project = projectFor(input);
  if (isForOthers(input) && !input.has('scope')) await leaveOutIgnoredFiles(project);
  return project;
}

export function printReport(
  audit: Audit,
  input: Input,
  options: { all: boolean; whenClean: string; compared?: boolean },
): void {
  checkSettings(audit);
  const machine = thisMachine();
  switch (input.value('format')) {
    case 'json':
      for (const piece of auditJson(audit, (grant) => isPending(machine, grant))) print(piece);
      return;
    case 'sarif':
      return print(auditSarif(audit, VERSION));
    case 'github':
      return print(auditAnnotations(audit, options.whenClean));
    case 'markdown':
      return print(auditMarkdown(audit, options.compared === true));
    default:
      return print(auditText(audit, { ...options, colour: wantsColour() }));
  }
}

/** The findings at or above `--fail-on`. */
export function failing<T extends { risk: Risk }>(
  { findings }: { findings: T[] },
  input: Input,
  byDefault: Floor,
): T[] {
  const floor = input.value('fail-on') ?? byDefault;
  return floor === 'never' ? [] : findings.filter(({ risk }) => atLeast(risk, floor as Risk));
}

export const exitCode = (audit: Audit, input: Input, byDefault: Risk): number =>
  failing(audit, input, byDefault).length > 0 ? 1 : 0;
