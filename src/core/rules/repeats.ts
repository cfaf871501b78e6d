// A server or rule that several agents or worktrees repeat, which people should read only once.
import { groupBy, unique } from '../base/collections.ts';
import type { Target } from '../model/grant.ts';
import { ABOUT_RIGHTS } from './launches.ts';
import type { Finding, Problem } from './results.ts';
import { isSkillGrant } from './skills.ts';

/** The same problem in each of its places. The first one speaks for all. */
export type Repeat = [Problem, ...Problem[]];

export function repeatsOf(problems: readonly Problem[]): Repeat[] {
  const firstOfScript = new Map<string, Problem>();
  function speakerFor(problem: Problem): Problem {
    const script = scriptOf(problem[0]);
    if (script === undefined) return problem;
    if (!firstOfScript.has(script)) firstOfScript.set(script, problem);
    return firstOfScript.get(script) ?? problem;
  }

  // No group is empty.
  return [...groupBy(problems, (problem) => keyOf(speakerFor(problem))).values()] as Repeat[];
}

/** Equal for the rights, at one risk, with which one script or job starts one agent. */
function scriptOf({ rule, risk, source, acceptedBecause }: Finding): string | undefined {
  const { path, agent, launch } = source;
  if (!launch || !ABOUT_RIGHTS.includes(rule)) return undefined;
  return JSON.stringify([path, launch.label, agent.id, risk, acceptedBecause]);
}

/** Equal where the same is said of the same thing. Only grants and slips repeat. */
function keyOf(problem: Problem): string | Problem {
  const [lead] = problem;
  const isSlip = lead.rule === 'ineffective-rule';
  if (!lead.grant && !isSlip) return problem;

  const said = problem.map((finding) => [
    finding.rule,
    finding.risk,
    givesSkillTheShell(finding) ? '' : finding.detail,
    finding.acceptedBecause,
  ]);
  return JSON.stringify([subjectOf(lead), said, lead.plugin]);
}

/** Such skills are alike whatever else each may use, since a command can do all of that. */
const givesSkillTheShell = ({ rule, grant }: Finding): boolean =>
  rule === 'unrestricted' && grant?.category === 'terminal' && isSkillGrant(grant);

/** Each agent spells a rule its own way, so rules are compared by what they match. */
function subjectOf({ rule, grant, title, widening }: Finding): string[] {
  // What is said names the package, and one version pins all of its servers.
  if (rule === 'mcp-unpinned') return [];
  if (grant?.role !== 'rule' || widening?.before) return [title];
  // One file can trust a server under two keys.
  if (rule === 'dangerous-grant' && grant.category === 'mcp' && grant.targets.length > 0) {
    return [grant.source.agent.id, ...grant.targets.map(commandOf)];
  }
  if (grant.category !== 'terminal') return [title];
  const commands = unique(grant.targets.map(commandOf)).sort();
  return commands.length > 0 ? commands : [title];
}

const commandOf = (target: Target): string =>
  'pieces' in target ? target.pieces.join('*').replace(/ ?\*$/, '') : target.glob;
