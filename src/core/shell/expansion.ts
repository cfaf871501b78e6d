// The part of the shell's expansion that can be known from the line alone.
import { type Redirect, type Word, parseScript, plainWord } from './parse.ts';
import { editedValue } from './value-edits.ts';

/** One pair of braces with a comma in it. Captures what is before, inside and after. */
const SIMPLE_BRACES = /^([^{}]*)\{([^{}]*,[^{}]*)\}([^{}]*)$/;
/**
 * `$NAME`, `${NAME}`, or `${NAME:-…}` and its like. Captures the name, bare or in braces, and an
 * edit such as the `%.bak` of `${NAME%.bak}`.
 */
const VARIABLE = /\$(\w+|@)|\$\{(\w+|@)(?::?[-=?](?:\$\{\w+\}|[^{}])*|([%#/][^{}]*))?\}/g;
/** `${NAME:-default}` or `${NAME:=default}`. Captures the name, the sign and the default. */
const DEFAULTED = /\$\{(\w+):?([-=])((?:\$\{\w+\}|[^{}])*)\}/g;
/** A word that stands for every item of an array. Captures its name. */
const WHOLE_ARRAY = /^\$\{(\w+)\[[@*]\]\}$/;
const ALWAYS_SET = /^(HOME|PWD)$/;
const EXPANDS = /[$`]/;
const SUBSTITUTION = /\$\(|`/;
/** A part in double quotes, which is captured, an escaped character, or a part in single quotes. */
const QUOTED_PART = /("(?:\\.|[^"\\])*")|\\.|'[^']*'/gs;

/** A value keeps what cannot be known as it is written, such as `$(mktemp -d)`. */
export type Variables = ReadonlyMap<string, string>;

/** `$IFS` is a way to write a space. */
const valueOf = (name: string, variables: Variables): string | undefined =>
  name === 'IFS' ? ' ' : variables.get(name);

export function fillIn(text: string, variables: Variables): string {
  return text.replace(
    VARIABLE,
    (whole, bare: string | undefined, braced: string, edit?: string) => {
      const value = valueOf(bare ?? braced, variables);
      // Of a command's output we know only the command.
      if (value !== undefined && edit !== undefined) {
        return SUBSTITUTION.test(value) ? whole : (editedValue(value, edit) ?? whole);
      }

      const takesDefault = value === '' && whole.includes(':');
      return value === undefined || takesDefault ? whole : value;
    },
  );
}

/** Fills in simple braces, and the variables that the line itself has set. */
export function expandWord(word: Word, variables: Variables): Word[] {
  const braces = word.braces ? SIMPLE_BRACES.exec(word.value) : null;
  if (braces) {
    const [, before, choices = '', after] = braces;
    return choices
      .split(',')
      .map((choice) => plainWord(fillIn(`${before}${choice}${after}`, variables)));
  }
  if (word.variables.every((name) => valueOf(name, variables) === undefined)) return [word];

  const items = itemsOfArray(word, variables);
  if (items) return items.map((item) => ({ ...word, value: fillIn(item.value, variables) }));

  const filled = fillIn(word.value, variables);
  const isQuoted = word.text.startsWith('"') && word.value !== '$@';
  const parts =
    isQuoted || SUBSTITUTION.test(filled) ? [filled] : filled.split(' ').filter(Boolean);
  return parts.map((value) => ({ ...word, value }));
}

function itemsOfArray({ value }: Word, variables: Variables): Word[] | undefined {
  const array = variables.get(WHOLE_ARRAY.exec(value)?.[1] ?? '');
  if (!array?.startsWith('(')) return undefined;
  const items = array.slice(1, -1).replaceAll('\n', ' ');
  return parseScript(`: ${items}`).commands.at(-1)?.words.slice(1);
}

export function expandRedirect(redirect: Redirect, variables: Variables): Redirect {
  if (!redirect.file) return redirect;
  const [file = redirect.file] = expandWord(redirect.file, variables);
  return { ...redirect, file };
}

export const hasDefault = (word: Word | undefined): boolean =>
  word !== undefined && word.value.includes('${') && withDefaults(word, new Map()) !== word;

/** The word as it is where the variables that the line does not set are unset. */
export function withDefaults(word: Word, variables: Variables): Word {
  if (word.variables.length === 0) return word;
  const value = word.value.replace(DEFAULTED, (_, name: string, _sign, fallback: string) =>
    ALWAYS_SET.test(name) ? `$${name}` : fillIn(fallback.replaceAll(/["']/g, ''), variables),
  );
  return value === word.value ? word : { ...word, value };
}

/** The variables that a word sets by `${NAME:=default}`, each with that text as its value. */
export function defaultsAssigned({ value }: Word): [string, string][] {
  return [...value.matchAll(DEFAULTED)]
    .filter(([, , sign]) => sign === '=')
    .map(([whole, name = '']) => [name, whole]);
}

/** Whether the shell fills nothing into the word. */
export function isLiteralWord({ text }: Word): boolean {
  return !EXPANDS.test(text) || !EXPANDS.test(text.replace(QUOTED_PART, '$1'));
}
