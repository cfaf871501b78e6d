import type { Grant } from '../../model/grant.ts';
import { type Slip, type Source, inProject } from '../../model/source.ts';
import { liveRules } from '../merging.ts';
import { merge } from './decide.ts';
import type { GeminiRule } from './ranking.ts';
import { SHELL } from './tools.ts';

export function slips(grants: readonly Grant<GeminiRule>[]): (Slip & { source: Source })[] {
  const slip = (
    { source, span, text }: Grant,
    risk: Slip['risk'],
    detail: string,
    safer: string,
  ): Slip & { source: Source } => ({ source, span, title: text, risk, detail, safer });
  const allowed = liveRules(merge(grants)).filter(({ key }) => key === 'tools.allowed');
  const narrowing = allowed.find(
    ({ rule }) => rule.type === 'setting' && rule.prefix !== undefined,
  );
  const coversShell = allowed.some(
    ({ rule }) =>
      rule.type === 'setting' &&
      rule.prefix === undefined &&
      (rule.tool === SHELL || rule.tool === '*'),
  );
  const switchesOff = grants.filter(
    (grant) =>
      inProject(grant.source) &&
      ((grant.role === 'entry' &&
        /^(policyPaths|adminPolicyPaths|hooksConfig\.disabled)$/.test(grant.key)) ||
        (grant.role === 'switch' && grant.key === 'hooksConfig.enabled' && grant.value === false)),
  );
  return [
    ...(narrowing && !coversShell
      ? [
          slip(
            narrowing,
            'low',
            'one command in tools.allowed makes Gemini CLI refuse every other command, without asking',
            'to be asked about the rest, allow it in a policy file with commandPrefix',
          ),
        ]
      : []),
    ...switchesOff.map((grant) =>
      slip(
        grant,
        'medium',
        `this ${grant.key === 'adminPolicyPaths' ? 'overrules' : 'switches off'} the user's own ${grant.category === 'hook' ? 'hooks' : 'policies'}, and whatever they guard`,
        'remove it',
      ),
    ),
  ];
}
