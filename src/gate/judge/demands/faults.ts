// A fault in the settings must not drop a protection in silence. So whatever the part with the
// fault mentions is asked about, until it is repaired.
import { unique } from '../../../core/base/collections.ts';
import { BUILT_IN_NAMES } from '../../../core/hazards/protection-groups.ts';
import { type Protection, builtInProtection } from '../../../core/hazards/protections.ts';
import type { Problem, Source } from '../../../core/model/source.ts';

/** Each list that makes demands, with its key in any likely spelling. */
const LISTS = { protections: /\bprot\w*["'”’]?\s*:/i, expect: /\bexp\w*["'”’]?\s*:/i };
/** Text in quotes on one line, or up to its end. Captures that, and the colon after a key. */
const QUOTED = /(?:"([^"\n]*)"?|'([^'\n]*)'|“([^”\n]*)”)(\s*:)?/g;
/** The values that say what kind of entry it is, and name no command or file. */
const OWN_WORD = /^(allow|ask|deny|shell|read|edit|fetch|mcp|claude|codex|gemini|vscode|copilot)$/;

/** A slip in another setting does the list no harm. */
export function faultOfList({ problems, root }: Source, key: string): Problem | undefined {
  const ofFile = problems.find(({ usage }) => !usage);
  if (ofFile) return ofFile;

  const list = root?.get(key);
  if (!list) return problems[0];
  const { start, end } = list.extent;
  return problems.find(({ span }) => span.start >= start && span.end <= end);
}

const textOf = ({ text }: Source): string => text.replaceAll('\0', '');
export const isUnreadable = ({ text, trouble }: Source): boolean =>
  text === '' && trouble !== undefined;

/** The fault that could hide a demand, if there is one. */
export function faultOfDemands(source: Source): Problem | undefined {
  if (isUnreadable(source)) return source.problems[0];
  return Object.entries(LISTS)
    .filter(([, spelling]) => spelling.test(textOf(source)))
    .map(([key]) => faultOfList(source, key))
    .find((problem) => problem !== undefined);
}

/** The built-in protections that the unread part names, and one made of its other strings. */
export function perhapsMeant(source: Source, folder: string): Protection[] {
  const unread = unreadPart(source);
  const builtIn = BUILT_IN_NAMES.filter(
    (name) => isUnreadable(source) || unread.toLowerCase().includes(name),
  );

  const strings = [...unread.matchAll(QUOTED)]
    .flatMap(([, double, single, curly, colon]) => (colon ? [] : (double ?? single ?? curly ?? [])))
    .filter((text) => /\w/.test(text) && !OWN_WORD.test(text));
  const commands = unique(strings.filter((text) => !text.trim().startsWith('*')));
  const paths = unique(strings.filter((text) => !/\s/.test(text)));
  return [
    ...builtIn.map((name) => builtInProtection(name, 'ask')),
    { name: 'unread', verdict: 'ask', commands, reads: paths, edits: paths, folder },
  ];
}

/** The text without the entries that were read. */
function unreadPart(source: Source): string {
  const read = source.grants.map(({ node }) => node.extent).sort((a, b) => b.start - a.start);
  const text = read.reduce(
    (rest, { start, end }) => rest.slice(0, start) + rest.slice(end),
    source.text,
  );
  return textOf({ ...source, text });
}
