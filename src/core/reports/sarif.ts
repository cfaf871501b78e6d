import { shortHash } from '../base/hash.ts';
import { worse } from '../base/risk.ts';
import { linesOf, repositoryPath } from '../model/located.ts';
import { type RuleId, RULE_IDS } from '../model/rule-ids.ts';
import { type Source, isDatabase } from '../model/source.ts';
import { RULES_BY_ID } from '../rules/index.ts';
import { type Audit, type Finding, messageOf } from '../rules/results.ts';
import { ruleHelp } from './rule-help.ts';

const LEVELS = { high: 'error', medium: 'warning', low: 'note', safe: 'none' };
/** GitHub reads 7.0 to 8.9 as high, 4.0 to 6.9 as medium, less as low, and 0 as no severity. */
const SEVERITIES = { high: '8.0', medium: '5.0', low: '2.0', safe: '0.0' };

/** In SARIF, square brackets make a link and braces a placeholder. */
const plainText = (text: string): string =>
  text.replace(/[\\[\]]/g, '\\$&').replace(/[{}]/g, '$&$&');

export function auditSarif({ findings, place }: Audit, version: string): string {
  const results = findings.map((finding) => resultOf(finding, place));
  const driver = { name: 'Grantwatch', version, rules: RULE_IDS.map((id) => ruleOf(id, findings)) };
  const log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver }, columnKind: 'utf16CodeUnits', results }],
  };
  return `${JSON.stringify(log, null, 2)}\n`;
}

/**
 * GitHub takes an alert's severity from its rule alone, while our risk belongs to the finding. So a
 * rule has the risk of its worst finding, and no alert is shown as milder than it is.
 */
function ruleOf(id: RuleId, findings: readonly Finding[]): object {
  const { meaning, remedy, usualRisk } = ruleHelp()[id];
  const found = findings.filter(({ rule }) => rule === id).map(({ risk }) => risk);
  const risk = found.length > 0 ? found.reduce(worse) : usualRisk;
  return {
    id,
    shortDescription: { text: RULES_BY_ID[id].summary },
    fullDescription: { text: withoutMarkup(meaning) },
    help: { text: withoutMarkup(`${meaning} ${remedy}`), markdown: `${meaning}\n\n${remedy}` },
    properties: { tags: ['security'], 'security-severity': SEVERITIES[risk] },
  };
}

const withoutMarkup = (markdown: string): string => markdown.replaceAll('`', '');

function resultOf(finding: Finding, place: Audit['place']): object {
  const { rule, risk, title, safer, witness, policy, source } = finding;
  const path = repositoryPath(source, place);
  const message = safer ? `${messageOf(finding)}. Safer: ${safer}` : messageOf(finding);
  const artifactLocation = path === undefined ? onMachine(source) : inRepository(path);
  return {
    ruleId: rule,
    ruleIndex: RULE_IDS.indexOf(rule),
    level: LEVELS[risk],
    message: { text: plainText(message) },
    locations: [{ physicalLocation: { artifactLocation, region: regionOf(finding) } }],
    partialFingerprints: { 'grantwatch/v1': shortHash(`${rule} ${path ?? finding.path} ${title}`) },
    properties: { risk, agent: policy.agent.id, witness },
  };
}

const encoded = (path: string): string => path.split('/').map(encodeURIComponent).join('/');

const inRepository = (path: string): object => ({ uri: encoded(path), uriBaseId: '%SRCROOT%' });

function onMachine({ path }: Source): object {
  const fromRoot = path.startsWith('/') ? path : `/${path}`;
  return { uri: `file://${encoded(fromRoot)}` };
}

function regionOf({ source, span, line, column }: Finding): object {
  const start = { startLine: line, startColumn: column };
  if (isDatabase(source)) return start;
  const end = linesOf(source).at(span.end);
  return { ...start, endLine: end.line, endColumn: end.column };
}
