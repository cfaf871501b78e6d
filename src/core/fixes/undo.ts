// Takes back what a change widened, and leaves the rest of the change alone.
import type { Widening } from '../drift/index.ts';
import type { Node } from '../formats/tree.ts';
import { type Grant, isGuardRule } from '../model/grant.ts';
import type { Policy } from '../model/policy.ts';
import { type Source, isDropped } from '../model/source.ts';
import { HIDDEN } from '../secrets/mask.ts';
import { type Fix, checked, edited } from './fix.ts';
import { literal, withAddition } from './insertion.ts';
import { withoutGrants } from './removal.ts';
import { isRepairable, repaired } from './repair.ts';
import { Refusal, applySplices } from './splice.ts';

/** `found` are widenings that are shown in one source. */
export function undoing(policy: Policy, found: readonly [Widening, ...Widening[]]): Fix {
  const [{ source: shown }] = found;
  const steps = found.flatMap((widening) => widening.parts ?? widening);
  if (!policy.sources.includes(shown)) return recreation(policy, shown);
  if (isDropped(shown)) {
    if (!isRepairable(shown)) {
      throw new Refusal(`The file has to be repaired by hand: ${shown.problems[0]?.message}.`);
    }
    return checked(policy, shown, repaired(shown));
  }

  let source = shown;
  // Each edit moves the text, so a grant is looked up again by its identity.
  const current = (grant: Grant | undefined): Grant | undefined =>
    source.grants.find(({ identity }) => identity === grant?.identity);
  const additions = steps.flatMap(({ before, after }) =>
    after && before?.source.path !== shown.path ? (current(after) ?? []) : [],
  );
  if (additions.length > 0) source = edited(source, withoutGrants(source, additions));
  for (const { before, after } of steps) {
    if (before?.source.path === shown.path) {
      source = edited(
        source,
        putBack(source, before, after && isGuardRule(after) ? undefined : current(after)),
      );
    }
  }
  if (source.text === shown.text) {
    throw new Refusal('This change cannot be taken back by itself. Edit the file by hand.');
  }
  return checked(policy, shown, source.text, true);
}

function recreation(policy: Policy, old: Source): Fix {
  if (old.snapshot) {
    throw new Refusal('The file is deleted, and its baseline holds too little to write it again.');
  }
  return checked(policy, edited(old, ''), old.text);
}

/** Puts an old grant in the place of its successor, or back where it was. */
function putBack(source: Source, old: Grant, successor: Grant | undefined): string {
  const isWord =
    old.source.kind.format.id === 'yaml' &&
    old.node.kind === 'scalar' &&
    old.role !== 'limit' &&
    old.role !== 'switch' &&
    old.role !== 'program';
  const value = isWord ? old.text.replace(/^disallowedTools: /, '') : old.node.plain();
  if (JSON.stringify(value).includes(HIDDEN)) {
    throw new Refusal(
      `The baseline does not keep the hidden values of ${old.text}. Edit the file by hand.`,
    );
  }
  if (isWord && successor) {
    return applySplices(source.text, [
      {
        ...successor.span,
        text: successor.span === successor.node.span ? literal(value, source) : (value as string),
      },
    ]);
  }

  const list = isWord && old.node.key !== undefined ? source.root?.get(old.node.key) : undefined;
  if (list?.string) {
    return withAddition(source, { keys: list.path, value: `${list.string}, ${value as string}` });
  }

  const sameSpot =
    successor &&
    successor.node.parent?.path.join('\n') === old.node.parent?.path.join('\n') &&
    !successor.node.stretches &&
    !old.node.stretches;
  if (successor && sameSpot) {
    return applySplices(source.text, [{ ...successor.node.extent, text: spelling(old, source) }]);
  }
  const without = successor ? edited(source, withoutGrants(source, [successor])) : source;
  // An entry of a list of tables, such as a policy rule, comes back as a whole table.
  const table = old.holder?.parent?.kind === 'array' ? old.holder : undefined;
  const node: Node = table ?? old.node;
  const whole =
    table && old.node !== table
      ? { ...(table.plain() as object), [old.node.parent?.key ?? '']: [value] }
      : value;
  return withAddition(without, {
    keys: node.path,
    value: whole,
    appends: node.parent?.kind === 'array',
  });
}

/** As it was written, where the baseline is the file itself. */
function spelling({ source: old, node }: Grant, source: Source): string {
  if (!old.snapshot) return old.text.slice(node.extent.start, node.extent.end);
  const { id } = source.kind.format;
  const key =
    node.key === undefined
      ? ''
      : id === 'json'
        ? `${JSON.stringify(node.key)}: `
        : id === 'toml'
          ? `${node.key} = `
          : `${node.key}: `;
  return key + literal(node.plain(), source);
}
