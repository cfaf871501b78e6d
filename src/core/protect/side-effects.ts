// The harmless work that new guards stop along with what they are for.
import { unique } from '../base/collections.ts';
import { type Protection, breachesOf } from '../hazards/protections.ts';
import { type Action, shell } from '../model/action.ts';
import { type Decision, looseness } from '../model/agent.ts';
import type { Policy } from '../model/policy.ts';
import { everydayTools } from '../narrow/everyday-tools.ts';
import { ProjectFacts } from '../witness/project-facts.ts';
import { tools } from './catalog.ts';
import { commaList } from './notation.ts';

export interface SideEffect {
  action: Action;
  now: Decision['verdict'];
}

const NEAR_SECRETS = [
  'cp .env.example .env',
  'git check-ignore .env',
  'git commit -m "Ignore .env files"',
  'cat .env.production.example',
  'cat ~/.ssh/id_ed25519.pub',
];

export function sideEffectsOf(
  before: Policy,
  after: Policy,
  protections: readonly Protection[],
): SideEffect[] {
  return harmlessWork(before).flatMap((action): SideEffect | [] => {
    const now = after.decide(action);
    if (looseness(now) >= looseness(before.decide(action))) return [];
    if (breachesOf(action, protections, before.context).length > 0) return [];
    return { action, now: now.verdict };
  });
}

function harmlessWork({ context }: Policy): Action[] {
  const project = new ProjectFacts(context);
  const everyday = everydayTools().flatMap((tool) =>
    tool.uses(project).map((use) => `${tool.program} ${use.replace(/[{}]/g, '')}`),
  );
  const lookalikes = Object.values(tools())
    .flat()
    .flatMap((tool) =>
      commaList(tool.lookalikes).map((use) => `${commaList(tool.programs)[0]} ${use}`),
    );
  const scripts = (project.scripts ?? []).map(([name]) => `npm run ${name}`);
  const commands = unique([...lookalikes, ...everyday, ...scripts, ...NEAR_SECRETS]);
  return [...commands.map(shell), { kind: 'read', path: '~/.ssh/config' }];
}
