// The rights of one launch make one finding, at the risk of what is at stake in it.
import type { Place } from '../base/paths.ts';
import { worse, worstFirst } from '../base/risk.ts';
import { count, listSome } from '../base/wording.ts';
import type { RuleId } from '../model/rule-ids.ts';
import { nameAction } from '../witness/phrases.ts';
import { type Stakes, capped, isPush } from '../witness/stakes.ts';
import { type Finding, publish } from './results.ts';
import { type Observation, type Scene, about } from './rule.ts';

export const ABOUT_RIGHTS: readonly RuleId[] = ['safety-off', 'unrestricted', 'dangerous-grant'];
/** These are as bad wherever the launch runs. Drift has weighed its own. */
const NEVER_CAPPED: readonly RuleId[] = ['secret-in-config', 'unreadable', 'widened'];

/** Of equal risks, a mode says the most, and a command more than a file. */
const weightOf = ({ rule, grant }: Finding): number =>
  rule === 'safety-off' ? 2 : Number(grant?.category === 'terminal');

export function ofLaunch(
  findings: readonly Finding[],
  stakes: Stakes,
  { policy }: Scene,
  place: Place,
): Finding[] {
  const others = findings
    .filter(({ rule }) => !ABOUT_RIGHTS.includes(rule))
    .map((each) =>
      NEVER_CAPPED.includes(each.rule) ? each : { ...each, risk: capped(each.risk, stakes) },
    );
  const [lead, ...rest] = findings
    .filter(({ rule }) => ABOUT_RIGHTS.includes(rule))
    .sort((a, b) => worstFirst(a, b) || weightOf(b) - weightOf(a));

  const observation = lead ? aboutRights(lead, rest, stakes) : aboutExposure(stakes);
  if (!observation) return others;
  return [publish(lead?.rule ?? 'dangerous-grant', observation, policy, place), ...others];
}

function aboutExposure({ exposure, command }: Stakes): Observation | undefined {
  if (!exposure) return undefined;
  const { grant, risk, detail, safer } = exposure;
  const shown = command ? `${detail}; runs without asking: ${nameAction(command)}` : detail;
  return { ...about(grant), risk, safer, detail: shown, witness: command };
}

function aboutRights(lead: Finding, rest: readonly Finding[], stakes: Stakes): Observation {
  const { circumstance, exposure } = stakes;
  // A push that the token would refuse proves nothing, so the launch's own command takes its place.
  const isRefused = stakes.cannotPush === true && isPush(lead.witness);
  const needsProof = isRefused || (lead.rule === 'safety-off' && lead.risk === 'high');
  const command = needsProof ? stakes.command : undefined;
  const names = listSome(rest.map(({ title }) => title));
  const clauses = [
    exposure?.detail,
    isRefused ? withoutPush(lead) : lead.detail,
    lead.rule === 'safety-off' &&
      stakes.isFenced === true &&
      'its guards still refuse most commands',
    command && `runs without asking: ${nameAction(command)}`,
    rest.length > 0 && `${count(rest.length, 'more risky grant')}: ${names}`,
    circumstance,
  ];
  return {
    source: lead.source,
    span: lead.span,
    title: lead.title,
    grant: lead.grant,
    risk: worse(capped(lead.risk, stakes), exposure?.risk ?? 'safe'),
    detail: clauses.filter(Boolean).join('; '),
    witness: isRefused ? command : (lead.witness ?? command),
    safer: exposure?.safer ?? saferThan(lead, stakes),
    speaksFor: rest.flatMap(({ grant, risk }) =>
      grant ? { grant, risk: capped(risk, stakes) } : [],
    ),
  };
}

const withoutPush = ({ rule }: Finding): string =>
  rule === 'unrestricted' ? 'allows every command' : 'allows a push, which only its token stops';

/** A flag that an action always passes stands nowhere, so it is marked at the action's name. */
function isPassedByAction({ source, span, title }: Finding): boolean {
  const flags = source.agent.launcher?.actions.flatMap(({ always = [] }) => always) ?? [];
  return flags.includes(title) && span.start === source.root?.span.start;
}

function saferThan(lead: Finding, { circumstance }: Stakes): string | undefined {
  const { rule, source, safer } = lead;
  if (rule !== 'safety-off') return safer;
  if (isPassedByAction(lead)) {
    return 'the action always passes it, so limit its tools in settings, or let its token only read';
  }
  const narrower = 'remove it, and allow only what the task needs';
  const isOnHost = source.launch?.venue === 'host' && !circumstance;
  return isOnHost ? `${narrower}, or run it in a container` : narrower;
}
