import { Diagnostic, DiagnosticSeverity, Disposable, type Uri, languages } from 'vscode';
import { groupBy } from '../core/collections.ts';
import { addsTo } from '../core/reports/text.ts';
import { type Finding, messageOf, problemsOf } from '../core/results.ts';
import type { Audits } from './audits.ts';
import { type Documents, rangeOf } from './documents.ts';

export const DIAGNOSTIC_SOURCE = 'Grantwatch';

function severityOf({ risk, rule }: Finding): DiagnosticSeverity {
  if (risk === 'high') return DiagnosticSeverity.Error;
  if (risk === 'medium') return DiagnosticSeverity.Warning;
  // An ordinary hook is worth knowing about, but is no problem to list.
  return rule === 'runs-command' ? DiagnosticSeverity.Hint : DiagnosticSeverity.Information;
}

/** One diagnostic for each problem, however many rules notice it. */
export function showDiagnostics(audits: Audits, documents: Documents): Disposable {
  const collection = languages.createDiagnosticCollection('grantwatch');
  const update = (): void => {
    const files = [...groupBy(problemsOf(audits.findings), ([{ source }]) => source)].map(([source, problems]): [Uri, Diagnostic[]] => [
      documents.uriOf(source),
      problems.map(([lead, ...others]) => {
        const more = others.filter((other) => addsTo(lead, other)).map(({ detail }) => `; also, ${detail}`).join('');
        const diagnostic = new Diagnostic(rangeOf(lead), `${messageOf(lead)}${more}${lead.safer ? `. Safer: ${lead.safer}` : ''}`, severityOf(lead));
        return Object.assign(diagnostic, { source: DIAGNOSTIC_SOURCE, code: lead.rule });
      }),
    ]);
    const current = new Set(files.map(([uri]) => uri.toString()));
    const cleared = [...collection].flatMap(([uri]): [Uri, undefined][] => (current.has(uri.toString()) ? [] : [[uri, undefined]]));
    collection.set([...cleared, ...files]);
  };
  return Disposable.from(collection, audits.onDidChange(update));
}
