// Takes back what a change widened, and leaves the rest of the change alone.
import type { Widening } from '../drift/index.ts';
import type { Addition, Node, Plain } from '../formats/tree.ts';
import { type Grant, isGuardRule, isInline } from '../model/grant.ts';
import type { Policy } from '../model/policy.ts';
import { type Source, isCode, isDropped } from '../model/source.ts';
import { HIDDEN } from '../secrets/mask.ts';
import { BY_HAND, type Fix, checked, edited } from './fix.ts';
import { withoutAskCopies, withoutWrongTypes } from './in-the-way.ts';
import { withAddition, withItem } from './insertion.ts';
import { literal } from './literal.ts';
import { gateHooksGone } from './lost-guards.ts';
import { saysTheSame } from './old-place.ts';
import { isBracketed, withoutGrants } from './removal.ts';
import { isRepairable, repaired } from './repair.ts';
import { Refusal, applySplices } from './splice.ts';

type Entry = Pick<Grant, 'node' | 'holder'>;

/**
 * `found` are widenings that are shown in one source. Given the source as it was `earlier`, that
 * text comes back whole where nothing else has changed. `gateHooks` are our own that went with it.
 */
export function undoing(
  policy: Policy,
  found: readonly [Widening, ...Widening[]],
  earlier?: Source,
  gateHooks: readonly Node[] = [],
): Fix {
  const [{ source: shown }] = found;
  if (shown.launch) throw new Refusal(BY_HAND);
  if (!policy.sources.includes(shown)) return recreation(policy, shown);
  if (isCode(shown)) return restoration(policy, shown, earlier);

  const changes = found.flatMap((widening) => widening.parts ?? widening);
  if (changes.some(({ before, after }) => isInline(before) || isInline(after))) {
    return restoration(policy, shown, earlier);
  }
  const byHand = changes
    .map(({ after }) => after?.role === 'entry' && after.row.byHand)
    .find(Boolean);
  if (byHand) throw new Refusal(byHand);

  const lost = changes
    .flatMap(({ before }) => before ?? [])
    .filter(({ source }) => source.path === shown.path);
  // A wrong type in any list, even one of allows, can make an agent drop the guards with the file.
  const displaced = earlier && isDropped(shown) ? earlier.grants : lost;
  let source = withoutWrongTypes(shown, [...displaced.map(({ node }) => node), ...gateHooks]);
  if (isDropped(source)) return repair(policy, shown);

  source = withoutAskCopies(withoutAdditions(source, changes), lost);
  for (const { before, after } of changes) {
    if (before?.source.path !== shown.path) continue;
    // Any other guard that took the place of one stays beside it.
    const successor = after && !isGuardRule(after) ? foundIn(source, after) : undefined;
    // One entry can hold several grants, which come back together.
    if (!successor && foundIn(source, before)) continue;
    source = edited(source, putBack(source, before, successor));
  }
  for (const hook of gateHooksGone(gateHooks, source)) {
    const addition = { keys: hook.path, value: hook.plain(), appends: true };
    source = edited(source, withAddition(source, addition, hook));
  }

  if (source.text === shown.text) {
    throw new Refusal('This change cannot be taken back by itself. Edit the file by hand.');
  }

  const text = earlier && saysTheSame(source, earlier) ? earlier.text : source.text;
  return checked(policy, shown, text, true);
}

/** Each edit moves the text, so a grant is looked up again by its identity. */
const foundIn = (source: Source, grant: Grant): Grant | undefined =>
  source.grants.find(({ identity }) => identity === grant.identity);

/** Removes the grants that replace nothing in this source. */
function withoutAdditions(
  source: Source,
  changes: readonly Pick<Widening, 'before' | 'after'>[],
): Source {
  const additions = changes
    .filter(({ before }) => before?.source.path !== source.path)
    .map(({ after }) => after && foundIn(source, after))
    .filter((grant) => grant !== undefined);
  return additions.length > 0 ? edited(source, withoutGrants(source, additions)) : source;
}

function repair(policy: Policy, source: Source): Fix {
  if (!isRepairable(source)) {
    const cause = source.problems.find(({ outcome }) => outcome === 'dropped')?.message;
    throw new Refusal(`The file has to be repaired by hand: ${cause}.`);
  }
  return checked(policy, source, repaired(source));
}

function restoration(policy: Policy, code: Source, earlier: Source | undefined): Fix {
  if (earlier && !earlier.snapshot) return checked(policy, code, earlier.text, true);
  throw new Refusal('The baseline holds no earlier text of this file. Edit or delete it by hand.');
}

function recreation(policy: Policy, old: Source): Fix {
  if (old.snapshot) {
    throw new Refusal('The file is deleted, and its baseline holds too little to write it again.');
  }
  return checked(policy, edited(old, ''), old.text);
}

/** A tool in a YAML list, or one of several in a string such as `allowed-tools: Read, Grep`. */
const isYamlWord = ({ source, node, role, persona }: Grant): boolean =>
  persona === undefined &&
  source.kind.format.id === 'yaml' &&
  node.kind === 'scalar' &&
  !['limit', 'switch', 'program'].includes(role);

/** Puts an old grant in the place of its successor, or back where it was. */
function putBack(source: Source, old: Grant, successor: Grant | undefined): string {
  if (isYamlWord(old)) return putWordBack(source, old, successor);

  checkNotHidden(old.node.plain(), old);
  if (successor && isSameSpot(old, successor)) {
    return applySplices(source.text, [{ ...successor.node.extent, text: spelling(old, source) }]);
  }

  const without = successor ? edited(source, withoutGrants(source, [successor])) : source;
  const entry = entryOf(old);
  const value = entry.node.plain();
  checkNotHidden(value, old);

  const list = listInSameTable(without, entry);
  if (list) return withItem(without, list, entry.node);
  return withAddition(without, additionOf(entry, value), entry.node);
}

/** A hook comes back with all its settings, and in the group that has its matcher. */
function entryOf(grant: Grant): Entry {
  const { role, unit: hook } = grant;
  if (role !== 'program' || !hook) return grant;
  const list = hook.parent;
  return { node: hook, holder: list?.key === 'hooks' ? list.parent : undefined };
}

/** Where the grant stood in a list of a policy rule, and that rule is still there, its list. */
function listInSameTable(source: Source, { node, holder }: Entry): Node | undefined {
  const key = node.parent?.key;
  if (key === undefined || holder?.parent?.kind !== 'array' || holder === node) return undefined;

  const termsOf = (table: Node): string =>
    JSON.stringify({ ...(table.plain() as object), [key]: null });
  const tables = source.root?.get(...holder.path)?.items;
  const list = tables?.find((table) => termsOf(table) === termsOf(holder))?.get(key);
  return list?.kind === 'array' && isBracketed(list, source) ? list : undefined;
}

function putWordBack(source: Source, old: Grant, successor: Grant | undefined): string {
  const word = old.text.replace(/^disallowedTools: /, '');
  checkNotHidden(word, old);
  if (successor) {
    const isWholeValue = successor.span === successor.node.span;
    const text = isWholeValue ? literal(word, source) : word;
    return applySplices(source.text, [{ ...successor.span, text }]);
  }

  const list = old.node.key === undefined ? undefined : source.root?.get(old.node.key);
  if (!list?.string) return withAddition(source, additionOf(old, word), old.node);
  return withAddition(source, { keys: list.path, value: `${list.string}, ${word}` });
}

function checkNotHidden(value: Plain, old: Grant): void {
  if (!JSON.stringify(value).includes(HIDDEN)) return;
  throw new Refusal(
    `The baseline does not keep the hidden values of ${old.text}. Edit the file by hand.`,
  );
}

/** Whether the text of one grant can stand where that of the other does. */
function isSameSpot({ node: a }: Grant, { node: b }: Grant): boolean {
  if (a.stretches || b.stretches) return false;
  return a.parent?.path.join('\n') === b.parent?.path.join('\n');
}

/** An entry of a list of tables, such as a policy rule, comes back as a whole table. */
function additionOf({ node, holder }: Entry, value: Plain): Addition {
  const isInListedTable = holder?.parent?.kind === 'array' && holder !== node;
  if (!isInListedTable) return { keys: node.path, value, appends: node.parent?.kind === 'array' };

  const table = { ...(holder.plain() as object), [node.parent?.key ?? '']: [value] };
  return { keys: holder.path, value: table, appends: true };
}

/** As it was written, where the baseline is the file itself. */
function spelling({ source: old, node }: Grant, source: Source): string {
  if (!old.snapshot) return old.text.slice(node.extent.start, node.extent.end);

  const value = literal(node.plain(), source);
  const syntax = source.kind.format.id;
  if (node.key === undefined) return value;
  if (syntax === 'json') return `${JSON.stringify(node.key)}: ${value}`;
  if (syntax === 'toml') return `${node.key} = ${value}`;
  return `${node.key}: ${value}`;
}
