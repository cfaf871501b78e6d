// What leaves an audit of files in memory: reports and baselines.
import { Auditor } from '../../src/core/audit/auditor.ts';
import { finish } from '../../src/core/base/steps.ts';
import { snapshotOf } from '../../src/core/drift/snapshot.ts';
import { isDropped, readSource } from '../../src/core/model/source.ts';
import { auditAnnotations } from '../../src/core/reports/github.ts';
import { auditJson } from '../../src/core/reports/json.ts';
import { auditMarkdown } from '../../src/core/reports/markdown.ts';
import { auditSarif } from '../../src/core/reports/sarif.ts';
import { auditText } from '../../src/core/reports/text.ts';
import { diff, load, scan } from './memory.js';

const stored = (source) => JSON.stringify(snapshotOf(source));

export function everyOutput(files) {
  const audit = scan(files);
  return [
    ...[audit, diff({}, files)].flatMap((each) => [
      [...auditJson(each)].join(''),
      auditText(each, { all: true }),
      auditAnnotations(each, 'Nothing to fix'),
      auditSarif(each, '1'),
      auditMarkdown(each, true),
    ]),
    ...audit.sources.map(stored),
  ];
}

/** The widenings of files that have not changed since their review. */
export function driftSinceReview(files) {
  const input = load(files);
  const reviewed = (source) =>
    readSource({
      ...source,
      snapshot: true,
      text: stored(source),
      trouble: isDropped(source) ? { message: 'error', outcome: 'dropped' } : undefined,
    });
  const { findings } = finish(
    new Auditor().steps({
      ...input,
      baselines: new Map(input.sources.map((source) => [source.path, reviewed(source)])),
      changesOnly: true,
    }),
  );
  return findings.filter(({ rule }) => rule === 'widened').map(({ title }) => title);
}
