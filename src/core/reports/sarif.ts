import { shortHash } from '../base/hash.ts';
import { linesOf } from '../model/located.ts';
import { RULE_IDS } from '../model/rule-ids.ts';
import { isDatabase } from '../model/source.ts';
import { RULES_BY_ID } from '../rules/index.ts';
import { type Audit, messageOf } from '../rules/results.ts';

const LEVELS = { high: 'error', medium: 'warning', low: 'note', safe: 'none' };

/** In SARIF, square brackets make a link and braces a placeholder. */
const plainText = (text: string): string =>
  text.replace(/[\\[\]]/g, '\\$&').replace(/[{}]/g, '$&$&');

export function auditSarif({ findings }: Audit, version: string): string {
  const results = findings.map((finding) => {
    const { rule, risk, path, source, span, line, column, title, safer, witness, policy } = finding;
    const end = linesOf(source).at(span.end);
    const isRelative = !/^(~\/|\/|[A-Z]:\/)/.test(path);
    const encoded = (isRelative ? path : source.path.replace(/^(?!\/)/, '/'))
      .split('/')
      .map(encodeURIComponent)
      .join('/');
    return {
      ruleId: rule,
      ruleIndex: RULE_IDS.indexOf(rule),
      level: LEVELS[risk],
      message: { text: plainText(`${messageOf(finding)}${safer ? `. Safer: ${safer}` : ''}`) },
      locations: [
        {
          physicalLocation: {
            artifactLocation: isRelative
              ? { uri: encoded, uriBaseId: '%SRCROOT%' }
              : { uri: `file://${encoded}` },
            region: {
              startLine: line,
              startColumn: column,
              ...(isDatabase(source) ? {} : { endLine: end.line, endColumn: end.column }),
            },
          },
        },
      ],
      partialFingerprints: { 'grantwatch/v1': shortHash(`${rule} ${path} ${title}`) },
      properties: { risk, agent: policy.agent.id, witness },
    };
  });
  const driver = {
    name: 'Grantwatch',
    version,
    rules: RULE_IDS.map((id) => ({
      id,
      shortDescription: { text: RULES_BY_ID[id].summary },
      properties: { tags: ['security'] },
    })),
  };
  const log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver }, columnKind: 'utf16CodeUnits', results }],
  };
  return `${JSON.stringify(log, null, 2)}\n`;
}
