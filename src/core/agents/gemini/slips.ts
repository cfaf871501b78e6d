import type { Grant } from '../../model/grant.ts';
import { type Slip, type Source, inProject } from '../../model/source.ts';
import { liveRules } from '../merging.ts';
import { merge } from './decide.ts';
import { type GeminiRule, narrowsShell } from './ranking.ts';
import { SHELL } from './tools.ts';

type PlacedSlip = Slip & { source: Source };

/** The lists with which a project sets the user's own guards aside. */
const OVERRIDING_LISTS = ['policyPaths', 'adminPolicyPaths', 'hooksConfig.disabled'];

export const slips = (grants: readonly Grant<GeminiRule>[]): PlacedSlip[] => [
  ...narrowedShell(grants),
  ...grants.filter(overridesUser).map(overrideSlip),
];

function narrowedShell(grants: readonly Grant<GeminiRule>[]): PlacedSlip[] {
  const allowed = liveRules(merge(grants)).filter(({ key }) => key === 'tools.allowed');
  const narrowing = allowed.find(narrowsShell);
  if (!narrowing || allowed.some(({ rule }) => coversShell(rule))) return [];
  return [
    {
      source: narrowing.source,
      span: narrowing.span,
      title: narrowing.text,
      risk: 'low',
      detail:
        'one command in tools.allowed makes Gemini CLI refuse every other command, without asking',
      safer: 'to be asked about the rest, allow it in a policy file with commandPrefix',
    },
  ];
}

const coversShell = (rule: GeminiRule): boolean =>
  rule.type === 'setting' &&
  rule.prefix === undefined &&
  (rule.tool === SHELL || rule.tool === '*');

function overridesUser(grant: Grant): boolean {
  if (!inProject(grant.source)) return false;
  if (grant.role === 'entry') return OVERRIDING_LISTS.includes(grant.key) && !grant.row.guards;
  return grant.role === 'switch' && grant.key === 'hooksConfig.enabled' && grant.value === false;
}

function overrideSlip({ source, span, text, key, category }: Grant): PlacedSlip {
  const verb = key === 'adminPolicyPaths' ? 'overrules' : 'switches off';
  const guards = category === 'hook' ? 'hooks' : 'policies';
  const detail = `this ${verb} the user's own ${guards}, and whatever they guard`;
  return { source, span, title: text, risk: 'medium', detail, safer: 'remove it' };
}
