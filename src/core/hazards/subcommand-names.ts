// The words of a command that may name what it does, as against its files, values and text.
import { basename } from '../base/paths.ts';
import { hasWord } from '../base/word-lists.ts';
import type { Invocation } from '../shell/invocations.ts';
import { valueFlagsOf } from '../shell/value-flags.ts';
import { INTERPRETERS, TEXT_FLAGS } from './verb-words.ts';

/** The parts of one word, in lower case: `db:dropAll` has `db`, `drop` and `all`. */
export type Name = string[];

/** As deep as `az network vnet subnet delete`, with room for a flag's value. */
const MAX_DEPTH = 6;
/** Past the first word, a longer one is what a person has called a branch or a task. */
const MAX_PARTS = 3;
/** Letters and digits, joined by `-`, `_` or `:`. */
const SUBCOMMAND = /^:?[a-z][a-z\d]*([-_:]+[a-z\d]+)*$/i;
/** A long flag, with one dash or two, or a switch of cmd. */
const LONG_FLAG = /^(--?|\/)[a-z][a-z-]{3,}(=true)?$/i;
/** A verb for deleting that is run together with a noun, as in `deletefile`. Captures both. */
const VERB_THEN_NOUN =
  /^(delete|destroy|purge|erase|del(?=node|user|snap|vol)|clear(?=snap))([a-z]{3,})$/;
/** The same the other way round, as in `rrdelete`, but not `undelete`. */
const NOUN_THEN_VERB = /^(?!un|no)([a-z]{2,})(delete|destroy|purge)$/;
/** A verb that PowerShell approves, and a noun. */
const CMDLET = /^(remove|clear|reset|revoke|unregister|restore|publish|unpublish)-[a-z\d]+$/;

function partsOf(word: string): Name {
  const spaced = word.replace(/([a-z])([A-Z])/g, '$1 $2');
  const parts = spaced.toLowerCase().match(/[a-z\d]+/g) ?? [];
  return parts.flatMap(splitFused);
}

function splitFused(part: string): string[] {
  const fused = VERB_THEN_NOUN.exec(part) ?? NOUN_THEN_VERB.exec(part);
  return fused ? fused.slice(1) : [part];
}

export function subcommandNames({ program, words }: Invocation): Name[] {
  const valueFlags = valueFlagsOf(program);
  const isValue = (index: number): boolean => {
    const before = words[index - 1] ?? '';
    return valueFlags.has(before) || hasWord(TEXT_FLAGS, before);
  };

  return words
    .filter((word, index) => !word.startsWith('-') && !isValue(index))
    .slice(0, MAX_DEPTH)
    .filter((word) => SUBCOMMAND.test(word))
    .map(partsOf)
    .filter((name, index) => index === 0 || name.length <= MAX_PARTS);
}

export function flagNames({ words }: Invocation): Name[] {
  return words
    .filter((word) => LONG_FLAG.test(word))
    .map((word) => partsOf(word.replace('=true', '')));
}

/** The name of the program, or of the script that an interpreter runs, without its extension. */
export function ownName({ program, name, operands }: Invocation): {
  name: Name;
  isCmdlet: boolean;
} {
  const file = hasWord(INTERPRETERS, program) ? (operands[0] ?? '') : name.value;
  const stem = basename(file).replace(/\.\w+$/, '');
  return {
    name: SUBCOMMAND.test(stem) ? partsOf(stem) : [],
    isCmdlet: CMDLET.test(program) && !name.value.includes('/'),
  };
}
