import { Log, type WideningCommit } from '../app/log/log.ts';
import { clip, count, listSome } from '../core/base/wording.ts';
import { briefLines, briefsOf } from '../core/reports/brief.ts';
import { plainFinding, toJson } from '../core/reports/json.ts';
import { painter } from '../core/reports/text.ts';
import { UserError } from '../workspace/errors.ts';
import { thisMachine, toCorePath } from '../workspace/machine.ts';
import { openProject } from '../workspace/project.ts';
import { type Command, type Input, TEXT_OR_JSON } from './command.ts';
import { startOf } from './histories.ts';
import { wantsJson } from './result.ts';
import { reportProgress } from './progress.ts';
import { print, tell, wantsColour } from './terminal.ts';

const FINDINGS_A_COMMIT = 4;

const short = (commit: string): string => commit.slice(0, 8);

export const logCommand: Command = {
  name: 'log',
  operands: '[DIR]',
  summary: 'List the commits that widened something, newest first',
  doing: 'Reading commits',
  flags: {
    ...TEXT_OR_JSON,
    since: {
      value: 'WHEN',
      help: 'How far back to look: days such as 7d, a date such as 2026-01-31, or all (default: all)',
    },
    limit: { value: 'N', help: 'Stop after this many such commits' },
    all: { help: `Show every finding of a commit, not just the worst ${FINDINGS_A_COMMIT}` },
  },
  async run(input) {
    const limit = limitOf(input);
    const since = startOf(input.value('since') ?? 'all');
    const log = new Log(openProject(toCorePath(input.operands[0] ?? '.'), thisMachine(), false));

    // Only the plain form is kept, since a finding holds on to its whole policy.
    const commits: object[] = [];
    for await (const commit of log.commits({ since, onProgress })) {
      if (!wantsJson(input)) print(commitText(commit, input));
      if (commits.push(plainCommit(commit)) === limit) break;
    }

    const { examined, cutOff } = log;
    if (cutOff.length > 0) {
      tell(
        `This clone is shallow and ends at ${listSome(cutOff.map(short))}, so nothing is known of what was granted up to there. git fetch --unshallow brings the rest.`,
      );
    }
    const shallow = cutOff.length > 0 || undefined;
    print(
      wantsJson(input)
        ? toJson({ examined, shallow, commits })
        : closing(commits.length, log, limit),
    );
    return 0;
  },
};

function limitOf(input: Input): number {
  const limit = input.value('limit');
  if (limit === undefined) return Infinity;
  if (/^[1-9]\d*$/.test(limit)) return Number(limit);
  throw new UserError(`--limit cannot be "${limit}". It is a whole number from 1.`);
}

function onProgress(examined: number, total: number): void {
  reportProgress(`Reading commits: ${examined} of ${total}`);
}

function plainCommit({ isMerge, findings, ...authorship }: WideningCommit): object {
  return { ...authorship, merge: isMerge || undefined, findings: findings.map(plainFinding) };
}

function commitText(found: WideningCommit, input: Input): string {
  const { commit, date, author, subject, isMerge, findings } = found;
  const paint = painter(wantsColour());
  const day = date.slice(0, 'YYYY-MM-DD'.length);
  const heading = [short(commit), day, clip(author, 40), clip(subject, 100)].join('  ');
  const lines = [
    ...(isMerge ? ['In the merge itself, and on neither side:'] : []),
    ...briefLines(briefsOf(findings), input.has('all') ? Infinity : FINDINGS_A_COMMIT, paint),
  ];
  return [paint('bold', heading), ...lines.map((line) => `  ${line}`), '', ''].join('\n');
}

function closing(found: number, { examined, cutOff }: Log, limit: number): string {
  if (examined === cutOff.length) return 'There is no commit to judge.\n';
  const known = count(examined - cutOff.length, 'commit');
  if (found === 0) return `Nothing got wider in ${known}.\n`;
  const rest = found === limit ? ' Older ones were not read, because of --limit.' : '';
  return `${found} of ${known} widened something, or left a file unreadable.${rest}\n`;
}
