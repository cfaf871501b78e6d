import { unique } from '../base/collections.ts';
import { type Action, describeAction, shell } from '../model/action.ts';
import type { Decision } from '../model/agent.ts';
import type { RuleGrant } from '../model/grant.ts';
import type { Policy } from '../model/policy.ts';
import { type Masked, mask } from '../secrets/mask.ts';
import { type Candidate, candidatesOf } from './candidates.ts';
import { nameAction } from './phrases.ts';
import { Rater } from './rating.ts';
import { realistic } from './realistic.ts';
import { respellings } from './respellings.ts';
import { samplesOf } from './samples.ts';

const EACH = 3;

/** A few actions that a rule covers, and a few near ones that it does not, by `decide`. */
export function illustrate(
  grant: RuleGrant,
  policy: Policy,
): Record<'covered' | 'missed', Masked[]> {
  const rater = new Rater(policy);
  const decide = rater.alone(grant);
  const word = rater.word();
  // The sample of a wildcard should show more than the rule's own words.
  const written = new Set(samplesOf(grant, word, policy.context).map(describeAction));
  const asShown = (candidate: Candidate): Action => {
    const covers = (action: Action): boolean => isCovered(decide(action), grant);
    const isCandidateCovered = covers(candidate.action);
    const isAlike = (form: Action): boolean =>
      covers(form) === isCandidateCovered && !written.has(describeAction(form));
    return realistic(candidate, policy.context, isAlike);
  };

  const samples = samplesOf(grant, word, policy.context).map((action) =>
    asShown({ action, risk: 'safe', filler: word }),
  );
  const harmful = candidatesOf(grant, word, policy.context).map(asShown);

  const shown = (actions: Action[], fits: typeof isCovered): Masked[] => {
    const fitting = actions.filter((action) => fits(decide(action), grant));
    return unique(fitting.map((action) => mask(nameAction(action)))).slice(0, EACH);
  };

  const [plainest] = samples;
  const nearby = plainest ? near(plainest, grant.effect === 'allow') : [];
  return {
    covered: shown([...samples.slice(0, 2), ...harmful], isCovered),
    missed: shown([...nearby, ...harmful], isMissed),
  };
}

function isCovered({ verdict, because }: Decision, grant: RuleGrant): boolean {
  return because.includes(grant) && verdict === grant.effect;
}

function isMissed(decision: Decision, grant: RuleGrant): boolean {
  if (isCovered(decision, grant)) return false;
  if (grant.effect !== 'allow') return true;

  // A near action that is allowed anyway would look like a gap in an allow rule.
  return decision.verdict !== 'allow' || decision.sandboxed === true;
}

function near(action: Action, isAllow: boolean): Action[] {
  switch (action.kind) {
    case 'shell':
      return nearCommands(action.command, isAllow).map(shell);
    case 'fetch':
      return nearUrls(action.url).map((url) => ({ kind: 'fetch', url }));
    case 'mcp':
      return [
        { ...action, tool: 'other_tool' },
        { ...action, server: 'other-server' },
      ];
    default:
      return nearPaths(action.path).map((path) => ({ ...action, path }));
  }
}

/** For an allow, commands that do more. For a guard, other ways to do the same. */
function nearCommands(command: string, isAllow: boolean): string[] {
  if (!isAllow) return [...respellings(command), `${command} --verbose`];
  return [
    `${command} --verbose`,
    `${command}:other`,
    `${command} && rm -rf src`,
    `DEBUG=1 ${command}`,
    `${command} > out.txt`,
  ];
}

function nearUrls(url: string): string[] {
  return [url.replace('://', '://www.'), url.replace('https:', 'http:'), 'https://other.example/'];
}

function nearPaths(path: string): string[] {
  return [`${path}.bak`, `other/${path}`, '~/notes.md', '.git/config'];
}
