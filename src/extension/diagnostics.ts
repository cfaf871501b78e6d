import {
  Diagnostic,
  DiagnosticSeverity,
  Disposable,
  type Range,
  type Uri,
  languages,
} from 'vscode';
import { groupBy, isSameList } from '../core/base/collections.ts';
import type { Steps } from '../core/base/steps.ts';
import {
  type Finding,
  type Problem,
  addsTo,
  isAboutFile,
  messageOf,
  problemsOf,
} from '../core/rules/results.ts';
import type { Audits } from './audits.ts';
import { type Documents, rangeOf } from './documents.ts';

export const DIAGNOSTIC_SOURCE = 'Grantwatch';

const FIRST_CHARACTER = { start: 0, end: 1 };

function severityOf({ risk, rule }: Finding): DiagnosticSeverity {
  if (risk === 'high') return DiagnosticSeverity.Error;
  if (risk === 'medium') return DiagnosticSeverity.Warning;
  // An ordinary hook is worth knowing about, but is no problem to list.
  return rule === 'runs-command' ? DiagnosticSeverity.Hint : DiagnosticSeverity.Information;
}

/** What is said of a whole file stands at its start, and not on one of its rules. */
export function underlineOf(finding: Finding): Range {
  return rangeOf(isAboutFile(finding) ? { ...finding, span: FIRST_CHARACTER } : finding);
}

function diagnosticOf([lead, ...others]: Problem): Diagnostic {
  let message = messageOf(lead);
  for (const other of others) {
    if (addsTo(lead, other)) message += `; also, ${other.detail}`;
  }
  if (lead.safer) message += `. Safer: ${lead.safer}`;

  const diagnostic = new Diagnostic(underlineOf(lead), message, severityOf(lead));
  return Object.assign(diagnostic, { source: DIAGNOSTIC_SOURCE, code: lead.rule });
}

/**
 * One diagnostic for each problem, however many rules notice it. A file whose findings are the same
 * is left alone.
 */
export function showDiagnostics(audits: Audits, documents: Documents): Disposable {
  const collection = languages.createDiagnosticCollection('grantwatch');
  const shown = new Map<string, { uri: Uri; findings: readonly Finding[] }>();
  function* update(): Steps<void> {
    const gone = new Set(shown.keys());
    // Each folder of a workspace has its own reading of the user's files.
    for (const findings of groupBy(audits.findings, ({ source }) => source.path).values()) {
      const uri = documents.uriOf((findings[0] as Finding).source);
      const name = uri.toString();
      if (!isSameList(shown.get(name)?.findings ?? [], findings)) {
        collection.set(uri, problemsOf(findings).map(diagnosticOf));
      }
      shown.set(name, { uri, findings });
      gone.delete(name);
      yield;
    }
    for (const [name, { uri }] of shown) {
      if (!gone.has(name)) continue;
      shown.delete(name);
      collection.delete(uri);
    }
  }
  return Disposable.from(collection, audits.addView(update));
}
