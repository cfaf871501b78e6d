import { idOf } from '../audit/claims.ts';
import type { Explanation } from '../audit/explain.ts';
import { type Grant, agentOf } from '../model/grant.ts';
import { shownPath } from '../model/located.ts';
import {
  type Audit,
  type Finding,
  type RatedGrant,
  messageOf,
  problemsOf,
} from '../rules/results.ts';

const VERSION = 1;
const ITEMS_A_PIECE = 200;

export const toJson = (value: object): string =>
  `${JSON.stringify({ version: VERSION, ...value }, null, 2)}\n`;

/** One more member of the top object, spelt as `toJson` would, a few items at a time. */
export function* listMember<T>(
  key: string,
  items: readonly T[],
  plain: (item: T) => object,
): Generator<string> {
  yield `,\n  "${key}": [`;
  for (let from = 0; from < items.length; from += ITEMS_A_PIECE) {
    const piece = items.slice(from, from + ITEMS_A_PIECE).map(plain);
    // An outer list gives the items their indentation. The brackets of both lists are cut off.
    const nested = JSON.stringify([piece], null, 2);
    if (from > 0) yield ',';
    yield nested.slice('[\n  ['.length, -'\n  ]\n]'.length);
  }
  yield items.length > 0 ? '\n  ]' : ']';
}

/** As `toJson` of `head` and some `listMember`s, without ever holding the whole text. */
export function* jsonInPieces(head: object, ...lists: Iterable<string>[]): Generator<string> {
  yield toJson(head).slice(0, -'\n}\n'.length);
  for (const list of lists) yield* list;
  yield '\n}\n';
}

/** In pieces, since the whole text of a large audit would take more memory than the audit. */
export function* auditJson(
  { sources, plugins, excluded, grants, findings, accepted, stale, place }: Audit,
  isPending?: (grant: Grant) => boolean,
): Generator<string> {
  const staleAcceptances = stale.map(({ path, line, about }) => ({ path, line, about }));
  yield toJson({
    excluded: excluded || undefined,
    accepted: problemsOf(accepted).length || undefined,
    staleAcceptances: stale.length > 0 ? staleAcceptances : undefined,
  }).slice(0, -'\n}\n'.length);
  yield* listMember('files', sources, (source) => ({
    path: shownPath(source, place),
    agent: source.agent.id,
    scope: source.scope,
    plugin: plugins.get(source),
  }));
  yield* listMember('grants', grants, (grant) => plainGrant(grant, isPending));
  yield* listMember('findings', findings, plainFinding);
  yield '\n}\n';
}

export function plainGrant(rated: RatedGrant, isPending?: (grant: Grant) => boolean): object {
  const { id, path, line, column, source, grant, risk, reason } = rated;
  return {
    id,
    path,
    line,
    column,
    agent: agentOf(grant).id,
    scope: source.scope,
    plugin: rated.plugin,
    effect: grant.effect,
    kind: grant.category,
    text: grant.text,
    risk,
    reason,
    phase: grant.role === 'rule' ? grant.phase : undefined,
    pending: isPending?.(grant) || undefined,
  };
}

export function plainFinding(finding: Finding): object {
  const { rule, risk, policy, path, line, column, safer, widening, witness } = finding;
  return {
    id: idOf(finding),
    rule,
    risk,
    agent: policy.agent.id,
    path,
    line,
    column,
    plugin: finding.plugin,
    message: messageOf(finding),
    safer,
    before: widening?.before?.text,
    after: widening?.after?.text,
    witness,
    acceptedBecause: finding.acceptedBecause,
  };
}

export function explanationJson({ risk, reasons, answers }: Explanation): string {
  const agents = Object.fromEntries(
    answers.map((answer) => [answer.agent.id, plainAnswer(answer)]),
  );
  return toJson({ risk, reasons, agents });
}

function plainAnswer(answer: Explanation['answers'][number]): object {
  const { verdict, sandboxed, because, builtIn, part, dependsOn, dropped } = answer;
  return {
    decision: verdict,
    sandboxed,
    because: because.map(({ path, line, text }) => ({ path, line, text })),
    default: builtIn,
    part,
    dependsOn: dependsOn.length > 0 ? dependsOn : undefined,
    dropped: dropped.length > 0 ? dropped.map(({ path, line }) => ({ path, line })) : undefined,
  };
}
