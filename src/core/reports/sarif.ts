import { shortHash } from '../base/hash.ts';
import { linesOf } from '../model/located.ts';
import { RULE_IDS } from '../model/rule-ids.ts';
import { isDatabase } from '../model/source.ts';
import { RULES_BY_ID } from '../rules/index.ts';
import { type Audit, type Finding, messageOf } from '../rules/results.ts';

const LEVELS = { high: 'error', medium: 'warning', low: 'note', safe: 'none' };
/** A path from the home folder, the root or a drive. */
const OUTSIDE_PROJECT = /^(~\/|\/|[A-Z]:\/)/;

/** In SARIF, square brackets make a link and braces a placeholder. */
const plainText = (text: string): string =>
  text.replace(/[\\[\]]/g, '\\$&').replace(/[{}]/g, '$&$&');

export function auditSarif({ findings }: Audit, version: string): string {
  const results = findings.map(resultOf);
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

function resultOf(finding: Finding): object {
  const { rule, risk, path, title, safer, witness, policy } = finding;
  const message = safer ? `${messageOf(finding)}. Safer: ${safer}` : messageOf(finding);
  const physicalLocation = { artifactLocation: artifactOf(finding), region: regionOf(finding) };
  return {
    ruleId: rule,
    ruleIndex: RULE_IDS.indexOf(rule),
    level: LEVELS[risk],
    message: { text: plainText(message) },
    locations: [{ physicalLocation }],
    partialFingerprints: { 'grantwatch/v1': shortHash(`${rule} ${path} ${title}`) },
    properties: { risk, agent: policy.agent.id, witness },
  };
}

const encoded = (path: string): string => path.split('/').map(encodeURIComponent).join('/');

function artifactOf({ path, source }: Finding): object {
  if (!OUTSIDE_PROJECT.test(path)) return { uri: encoded(path), uriBaseId: '%SRCROOT%' };
  const fromRoot = source.path.startsWith('/') ? source.path : `/${source.path}`;
  return { uri: `file://${encoded(fromRoot)}` };
}

function regionOf({ source, span, line, column }: Finding): object {
  const start = { startLine: line, startColumn: column };
  if (isDatabase(source)) return start;
  const end = linesOf(source).at(span.end);
  return { ...start, endLine: end.line, endColumn: end.column };
}
