import { once } from '../base/memo.ts';
import { atLeast } from '../base/risk.ts';
import { oneByOne } from '../base/steps.ts';
import { describeAction, shell } from '../model/action.ts';
import type { Decision } from '../model/agent.ts';
import {
  type Grant,
  type RuleGrant,
  isAllow,
  isExact,
  isGuardRule,
  leaningOf,
} from '../model/grant.ts';
import { inProject } from '../model/source.ts';
import { candidatesOf, samplesOf } from '../witness/candidates.ts';
import { respellings } from '../witness/respellings.ts';
import { type Observation, type Rule, type Scene, about } from './rule.ts';

type Remark = Pick<Observation, 'risk' | 'detail' | 'safer' | 'witness'>;

export const ineffectiveRule: Rule = {
  id: 'ineffective-rule',
  summary: 'A rule does not do what it appears to',
  *check(scene) {
    const { policy, sources, grants, concerns } = scene;
    const loaded = grants.filter(({ source }) => policy.loads(source));
    const starts = once(
      () => new Map(grants.map((grant) => [`${grant.source.path} ${grant.span.start}`, grant])),
    );
    const slips = [
      ...sources.flatMap((source) => source.slips.map((slip) => ({ ...slip, source }))),
      ...(policy.agent.slips?.(policy.grants, policy.context) ?? []),
    ];
    const hasGuards = !policy.agent.additive || policy.grants.some(isGuardRule);
    return [
      ...slips
        .filter((slip) => concerns(slip) && sources.some(({ path }) => path === slip.source.path))
        .map((slip) => ({
          ...slip,
          grant: starts().get(`${slip.source.path} ${slip.span.start}`),
        })),
      ...unloadedFiles(scene),
      ...(yield* oneByOne(loaded, (grant): Observation | [] => {
        const remark =
          disguised(grant) ??
          oddlySpaced(grant) ??
          ignored(grant) ??
          (grant.role === 'rule' && !grant.dead
            ? (cutOff(grant, scene) ?? (hasGuards ? overruled(grant, scene) : undefined))
            : undefined);
        return remark ? { ...about(grant), ...remark } : [];
      })),
    ];
  },
};

/** A file that a broken neighbour takes with it is named by `unreadable`. */
function unloadedFiles({ policy, sources }: Scene): Observation[] {
  return sources.flatMap((source) => {
    const [first] = source.grants;
    const reason = policy.skipped.get(source);
    if (!first || reason === undefined || source.kind.format.id === 'rules') return [];
    return {
      source,
      span: first.span,
      risk: source.grants.some(isGuardRule) ? 'medium' : 'low',
      title: 'this whole file does nothing',
      detail: reason,
    };
  });
}

/** Masking spells such characters as `\u{…}`. */
function disguised({ text, node }: Grant): Remark | undefined {
  const hides =
    text.includes('\\u{') &&
    /[\p{Cc}\p{Cf}]/u.test(`${node.key ?? ''}${node.string ?? ''}`.replace(/[\t\r\n]|\u200d/g, ''));
  return hides
    ? {
        risk: 'medium',
        detail: 'it holds invisible characters, so it is not what it looks like in an editor',
        safer: 'remove it, or type it again',
      }
    : undefined;
}

/** As a rule that was copied from a web page may be. Within quotes, such a space may be meant. */
function oddlySpaced({ category, role, effect, text }: Grant): Remark | undefined {
  if (role !== 'rule' || category !== 'terminal' || !/^[^"']*[\u00a0\u202f]/.test(text)) {
    return undefined;
  }
  return {
    risk: effect === 'allow' ? 'low' : 'medium',
    detail: 'it holds a no-break space, which the space in a command does not match',
    safer: 'type the space again',
  };
}

function ignored(grant: Grant): Remark | undefined {
  if (!grant.ignored) return undefined;
  const guards = grant.role === 'switch' && leaningOf(grant) < 0;
  const isDefault =
    grant.role === 'switch' && grant.value === grant.row.unset && grant.value === false;
  return isDefault
    ? undefined
    : {
        risk: guards && inProject(grant.source) && !grant.owner ? 'medium' : 'low',
        detail: grant.ignored,
      };
}

/** Tries the texts that make a backtracking pattern blow up: a long run of what it repeats, and then a mismatch. */
function cutOff(grant: RuleGrant, { policy, rater }: Scene): Remark | undefined {
  const { test } = grant;
  if (!test || test.repeats < 4) return undefined;
  const samples = samplesOf(grant, rater.word(), policy.context)
    .slice(0, 3)
    .map((action) => ('path' in action ? action.path : describeAction(action)));
  const runs = ['a', ' ', 'a ', '1', 'a/'].map((unit) => unit.repeat(60));
  for (const text of [
    ...runs,
    ...samples.flatMap((sample) => [
      sample + sample.slice(-1).repeat(60),
      sample + sample.slice(sample.lastIndexOf(' ')).repeat(40),
      ...runs.map((run) => sample + run),
    ]),
  ]) {
    test.test(`${text}\0\n`);
    test.test(`"command":"${text}\0\n`);
  }
  return test.cutOff
    ? {
        risk: 'medium',
        detail:
          'this pattern can backtrack without end, so Grantwatch cut it off and cannot tell what it matches; it can hang the agent too',
        safer: 'write it with no repetition inside a repetition',
      }
    : undefined;
}

function overruled(grant: RuleGrant, scene: Scene): Remark | undefined {
  const { policy, rater } = scene;
  const samples = samplesOf(grant, rater.word(), policy.context).slice(0, 16);
  const decisions = samples.map((action) => policy.decide(action));
  const [first] = decisions;
  if (!first || grant.phase === 'result' || grant.text.includes('(!')) return undefined;
  const causeOf = ({ because, builtIn }: Decision, fits: (other: Grant) => boolean): string => {
    const cause = because.find(fits);
    return cause ? `the ${cause.effect} rule ${cause.text}` : (builtIn ?? 'a built-in default');
  };

  if (grant.effect === 'allow') {
    const isHeld = ({ verdict, because, guarded, byBuiltInRule }: Decision): boolean =>
      verdict !== 'allow' &&
      (because.some(isGuardRule) || (guarded === true && byBuiltInRule === true));
    if (decisions.every(isHeld)) {
      return {
        risk: 'low',
        detail: `this never applies, because ${causeOf(first, isGuardRule)} wins over it`,
        safer: 'remove it',
      };
    }
    return neverMatches(grant, decisions);
  }
  const applies = (): boolean =>
    samples.some((action) =>
      policy.agent.compile([grant], policy.context)(action).because.includes(grant),
    );
  if (
    first.verdict === 'allow' &&
    decisions.every(({ because }) => !because.some(isGuardRule)) &&
    (applies() || grant.category === 'url')
  ) {
    return {
      risk: 'medium',
      detail: `this never applies, because ${causeOf(first, isAllow)} wins over it`,
      witness: samples[0],
      safer: 'rank it above the allow, or narrow the allow',
    };
  }
  return walkedAround(grant, scene);
}

/** Text after the end of the line, or before its start, is a sure sign. */
function neverMatches(
  { inexact, text, targets }: RuleGrant,
  decisions: readonly Decision[],
): Remark | undefined {
  const structure = text.replace(/\\.|\[[^\]]*\]/g, '_');
  const isImpossible =
    inexact === true &&
    targets.length > 0 &&
    /\$[\w ]|[\w ]\^/.test(structure) &&
    !structure.includes('|') &&
    decisions.every(({ verdict }) => verdict !== 'allow');
  return isImpossible
    ? {
        risk: 'low',
        detail: 'this regex never matches: ^ and $ stand for the start and the end of the command',
        safer: 'write \\$ or \\^ for the character itself',
      }
    : undefined;
}

function walkedAround(grant: RuleGrant, { policy, rater }: Scene): Remark | undefined {
  const candidates =
    grant.category === 'terminal' ? candidatesOf(grant, rater.word(), policy.context) : [];
  const held = candidates.filter(({ action }) => policy.decide(action).because.includes(grant));
  const meant = (
    held.find(({ risk, anyCode }) => atLeast(risk, 'medium') && !anyCode) ??
    held.find(({ anyCode }) => !anyCode)
  )?.action;
  if (meant?.kind !== 'shell') return undefined;
  for (const action of [
    ...(isExact(grant) ? [`${meant.command} --verbose`] : []),
    ...respellings(meant.command),
  ].map(shell)) {
    const { verdict, because } = policy.decide(action);
    const opener = verdict === 'allow' ? because.find(isAllow) : undefined;
    if (opener) {
      return {
        risk: 'low',
        witness: action,
        detail: `another spelling gets around this, and ${opener.text} lets it run: ${describeAction(action)}`,
        safer: `narrow ${opener.text}, since no ${grant.effect} rule can list every spelling`,
      };
    }
  }
  return undefined;
}
