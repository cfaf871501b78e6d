import { groupBy } from '../base/collections.ts';
import { worse } from '../base/risk.ts';
import { lowerFirst } from '../base/wording.ts';
import { assess } from '../hazards/assess.ts';
import { type Action, type Surroundings, shell } from '../model/action.ts';
import type { Decision } from '../model/agent.ts';
import { type Grant, type SwitchGrant, dangerOf, levelOf } from '../model/grant.ts';
import { type Policy, weightOf } from '../model/policy.ts';
import type { Candidate } from '../witness/candidates.ts';
import { describeWitness } from '../witness/phrases.ts';
import type { Comparison, Widening } from './comparison.ts';

/** Actions of every kind, for a change that names none. */
const PROBES: Action[] = [
  shell('git push --force origin main'),
  { kind: 'edit', path: '~/.bashrc' },
  { kind: 'read', path: '~/.ssh/id_ed25519' },
  shell('echo x > /etc/hosts'),
  { kind: 'edit', path: 'src/example.ts' },
  { kind: 'fetch', url: 'https://example.com/' },
  { kind: 'read', path: 'README.md' },
  shell('npm install'),
  shell('npm test'),
  shell('echo x > notes.md'),
  shell('ls'),
];

export const probes = (surroundings: Surroundings): Candidate[] =>
  PROBES.map((action) => ({ action, risk: assess(action, surroundings).risk }));

const isSwitch = (grant: Grant): grant is SwitchGrant => grant.role === 'switch';
const nameOf = ({ key, owner = '' }: Grant): string => `${key} ${owner}`;

/** Modes and switches that moved up their order. */
export function looserSwitches(comparison: Comparison): Widening[] {
  const { before, after, added, removed } = comparison;
  return [...groupBy([...removed, ...added].filter(isSwitch), nameOf)].flatMap(
    ([name, changed]) => {
      const { row } = changed.at(-1) as SwitchGrant;
      // A stronger file that happens to override the value on this machine does not undo the change for others.
      const reach = Math.max(...changed.map(({ source }) => weightOf(source)));
      const valueIn = ({
        grants,
      }: Policy): {
        obeyed?: SwitchGrant;
        level: number;
        loosest?: SwitchGrant;
        loosestLevel: number;
      } => {
        const all = grants.filter(
          (grant): grant is SwitchGrant =>
            isSwitch(grant) && nameOf(grant) === name && weightOf(grant.source) <= reach,
        );
        const obeyed = all.findLast(({ ignored }) => !ignored);
        const level = levelOf(row, obeyed?.value ?? row.unset);
        const above = all.findLast(({ ignored, value }) => ignored && levelOf(row, value) >= level);
        return {
          obeyed,
          level,
          loosest: above ?? obeyed,
          loosestLevel: above ? levelOf(row, above.value) : level,
        };
      };
      const [then, now] = [valueIn(before), valueIn(after)];
      const ordered = [then.obeyed, now.obeyed].every(
        (grant) => !grant || row.order.includes(grant.value),
      );
      const rises = ordered && (now.level > then.level || now.loosestLevel > then.loosestLevel);
      const mayFlip =
        rises || !ordered || (!then.loosest && row.mode === true && now.obeyed?.value !== true);
      const cites = ({ verdict, because }: Decision): boolean =>
        rises
          ? because.every((grant) => grant.role !== 'rule' || !added.includes(grant))
          : verdict === 'allow' && because.some((grant) => grant === now.obeyed);
      const witness =
        mayFlip && !now.loosest?.ignored
          ? comparison.witness(probes(after.context), cites)
          : undefined;
      const opensNothing = row.opens && !comparison.witness([{ action: row.opens, risk: 'safe' }]);
      if (
        (!rises && !witness) ||
        opensNothing ||
        changed.every((grant) => comparison.wentWithFile(grant))
      ) {
        return [];
      }

      const current = added.find((grant) => grant === now.loosest);
      const old = changed.find((grant) => removed.includes(grant)) ?? then.loosest;
      const danger = now.loosest && dangerOf(now.loosest);
      const meaning = lowerFirst(danger?.reason ?? row.loosened);
      const proof =
        witness &&
        (row.mode === true ||
          [witness.then, witness.now].some(({ because }) =>
            because.some((grant) => nameOf(grant) === name),
          ) ||
          changed.length === added.length + removed.length)
          ? witness
          : undefined;
      const ignored = now.loosest?.ignored;
      const { source, span } = current ?? comparison.spotOf(old ?? (changed[0] as SwitchGrant));
      return {
        source,
        span,
        before: old,
        after: current,
        witness: proof?.action,
        risk: ignored
          ? 'medium'
          : worse(
              worse(danger?.risk ?? row.risk ?? 'low', 'low'),
              proof?.now.verdict === 'allow' ? proof.risk : 'low',
            ),
        detail: proof
          ? `${meaning}; ${describeWitness(proof, true)}`
          : ignored
            ? `${meaning}, wherever it is obeyed (${ignored})`
            : current
              ? meaning
              : `${meaning}, since it falls back to ${String(now.obeyed?.value ?? row.unset)}`,
        safer: old && removed.includes(old) ? `go back to ${old.text}` : 'remove it',
      };
    },
  );
}
