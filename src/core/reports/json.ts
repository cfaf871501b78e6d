import type { Explanation } from '../audit/explain.ts';
import type { Grant } from '../model/grant.ts';
import { shownPath } from '../model/located.ts';
import { type Audit, messageOf } from '../rules/results.ts';

const VERSION = 1;
const ITEMS_A_PIECE = 200;

export const toJson = (value: object): string =>
  `${JSON.stringify({ version: VERSION, ...value }, null, 2)}\n`;

/** One more member of the top object, spelt as `toJson` would, a few items at a time. */
function* listMember<T>(
  key: string,
  items: readonly T[],
  plain: (item: T) => object,
): Generator<string> {
  yield `,\n  "${key}": [`;
  for (let from = 0; from < items.length; from += ITEMS_A_PIECE) {
    // The outer list gives the items their indentation.
    yield (
      (from > 0 ? ',' : '') +
      JSON.stringify([items.slice(from, from + ITEMS_A_PIECE).map(plain)], null, 2).slice(
        '[\n  ['.length,
        -'\n  ]\n]'.length,
      )
    );
  }
  yield items.length > 0 ? '\n  ]' : ']';
}

/** In pieces, since the whole text of a large audit would take more memory than the audit. */
export function* auditJson(
  { sources, excluded, grants, findings, place }: Audit,
  isPending?: (grant: Grant) => boolean,
): Generator<string> {
  yield toJson({ excluded: excluded || undefined }).slice(0, -'\n}\n'.length);
  yield* listMember('files', sources, (source) => ({
    path: shownPath(source, place),
    agent: source.agent.id,
    scope: source.scope,
  }));
  yield* listMember(
    'grants',
    grants,
    ({ id, path, line, column, source, grant, risk, reason }) => ({
      id,
      path,
      line,
      column,
      agent: source.agent.id,
      scope: source.scope,
      effect: grant.effect,
      kind: grant.category,
      text: grant.text,
      risk,
      reason,
      phase: grant.role === 'rule' ? grant.phase : undefined,
      pending: isPending?.(grant) || undefined,
    }),
  );
  yield* listMember('findings', findings, (finding) => {
    const { rule, risk, policy, path, line, column, safer, widening, witness } = finding;
    return {
      rule,
      risk,
      agent: policy.agent.id,
      path,
      line,
      column,
      message: messageOf(finding),
      safer,
      before: widening?.before?.text,
      after: widening?.after?.text,
      witness,
    };
  });
  yield '\n}\n';
}

export const explanationJson = ({ risk, reasons, answers }: Explanation): string =>
  toJson({
    risk,
    reasons,
    agents: Object.fromEntries(
      answers.map(({ agent, verdict, sandboxed, because, builtIn, part, dependsOn, dropped }) => [
        agent.id,
        {
          decision: verdict,
          sandboxed,
          because: because.map(({ path, line, text }) => ({ path, line, text })),
          default: builtIn,
          part,
          dependsOn: dependsOn.length > 0 ? dependsOn : undefined,
          dropped:
            dropped.length > 0 ? dropped.map(({ path, line }) => ({ path, line })) : undefined,
        },
      ]),
    ),
  });
