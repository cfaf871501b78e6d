// What a plugin grants counts in full only where the plugin is in force.
import { isMarketplace } from '../agents/plugins/marketplace.ts';
import { type Risk, atLeast } from '../base/risk.ts';
import type { Grant } from '../model/grant.ts';
import { whereOf } from '../model/located.ts';
import type { PluginLabel } from '../model/plugin.ts';
import type { RuleId } from '../model/rule-ids.ts';
import { type Source, inProject } from '../model/source.ts';
import { RUN_NARROW } from '../narrow/advice.ts';
import type { Finding, RatedGrant } from '../rules/results.ts';
import { isSkillGrant } from '../rules/skills.ts';
import { mask } from '../secrets/mask.ts';
import type { PluginStandings } from './plugin-standing.ts';

/** These are about the repository itself, or about a change to what it hands to others. */
const ALWAYS_IN_FULL: readonly RuleId[] = [
  'widened',
  'unreadable',
  'secret-in-config',
  'mcp-not-allowed',
];

/** Whoever installs it runs its hooks and servers at once, but has to invoke a skill. */
function riskWhenIdle(risk: Risk, grant: Grant | undefined): Risk {
  const startsByItself = grant?.role === 'server' || (grant?.role === 'program' && !grant.inline);
  if (risk === 'high' && startsByItself) return 'medium';
  return atLeast(risk, 'low') ? 'low' : risk;
}

/**
 * Most skills take a whole file tool while they run, and the user can only keep or drop the plugin.
 * What is worth that choice is a skill that may run any command.
 */
function riskWhenInstalled({ rule, risk, grant }: Finding): Risk {
  if (rule === 'widened' || !grant || !isSkillGrant(grant)) return risk;
  return rule === 'unrestricted' && grant.category === 'terminal' ? 'medium' : 'low';
}

/** Nobody uses the user's copy, whereas a project's is there for others to switch on. */
const isUnused = (source: Source, { standing }: PluginLabel): boolean =>
  standing === 'disabled' && !inProject(source);

export function weighFinding(finding: Finding, standings: PluginStandings): Finding[] {
  const { source, span, rule, risk, grant } = finding;
  const plugin = standings.labelOf(source, span);
  if (!plugin) return [finding];
  if (isUnused(source, plugin)) return [];

  if (source.plugin?.origin === 'installed') {
    const how = source.agent.plugins?.howToDisable(plugin.name);
    const safer = mask(`if you do not trust the plugin with this, ${how}`);
    return [{ ...finding, plugin, safer, risk: riskWhenInstalled(finding) }];
  }
  if (plugin.standing === 'enabled') return [{ ...finding, plugin }];

  const weighed = ALWAYS_IN_FULL.includes(rule) ? risk : riskWhenIdle(risk, grant);
  return [{ ...finding, plugin, risk: weighed, safer: withOperand(finding) }];
}

/** With no operand, `narrow` leaves alone what is not in force. */
function withOperand(finding: Finding): Finding['safer'] {
  const { safer } = finding;
  return safer?.endsWith(RUN_NARROW) ? mask(`${safer} ${whereOf(finding)}`) : safer;
}

export function weighGrant(rated: RatedGrant, standings: PluginStandings): RatedGrant[] {
  const { source, span, risk, grant } = rated;
  const plugin = standings.labelOf(source, span);
  if (!plugin) return [rated];
  if (plugin.standing === 'enabled') return [{ ...rated, plugin }];
  if (!isUnused(source, plugin)) return [{ ...rated, plugin, risk: riskWhenIdle(risk, grant) }];

  // The other entries of a marketplace were never installed.
  if (isMarketplace(source)) return [];
  return [{ ...rated, plugin, risk: 'safe', reason: mask('Its plugin is disabled') }];
}
