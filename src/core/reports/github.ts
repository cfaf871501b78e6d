// Workflow commands, which GitHub Actions turns into annotations on the lines of a pull request.
import { clip } from '../base/wording.ts';
import { repositoryPath, whereOf } from '../model/located.ts';
import { type Audit, type Problem, addsTo, problemsOf } from '../rules/results.ts';
import { reveal } from '../secrets/mask.ts';
import { acceptedInWords, auditedAmong, outcomeInWords } from './ranking.ts';

const COMMANDS = { high: 'error', medium: 'warning', low: 'notice', safe: 'notice' };
const LONGEST_LINE = 1000;

const asMessage = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const asProperty = (text: string): string => text.replace(/[%\r\n:,]/g, encodeURIComponent);

/** Worst first, since GitHub shows only the first ten of each level. The rest stay in the log. */
export function auditAnnotations(audit: Audit, whenClean: string): string {
  const { findings, place } = audit;
  const problems = problemsOf(findings);
  const outcome = outcomeInWords(problemsOf(auditedAmong(findings)), audit, whenClean);
  const closing = `${[outcome, ...acceptedInWords(audit)].join('. ')}.`;
  return [...problems.map((problem) => annotation(problem, place)), closing, ''].join('\n');
}

function annotation(problem: Problem, place: Audit['place']): string {
  const [{ source, line, column, risk, rule, policy }] = problem;
  const file = repositoryPath(source, place);
  const spot = file === undefined ? {} : { file: reveal(file), line, col: column };
  const properties = Object.entries({ ...spot, title: `${policy.agent.name}: ${rule} (${risk})` })
    .map(([name, value]) => `${name}=${asProperty(String(value))}`)
    .join(',');
  return `::${COMMANDS[risk]} ${properties}::${asMessage(messageLines(problem).join('\n'))}`;
}

/** The log shows the message alone, so that names the place too. */
function messageLines([lead, ...others]: Problem): string[] {
  const lines = [`${whereOf(lead)}  ${lead.title}`, lead.detail];
  for (const other of others) {
    if (addsTo(lead, other)) lines.push(`${other.rule}: ${other.detail}`);
  }
  if (lead.acceptedBecause) lines.push(`accepted: ${lead.acceptedBecause}`);
  if (lead.safer) lines.push(`safer: ${lead.safer}`);
  return lines.map((line) => clip(line, LONGEST_LINE));
}
