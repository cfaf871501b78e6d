// The part of the shell's expansion that can be known from the line alone.
import { type Redirect, type Word, plainWord } from './parse.ts';

/** One pair of braces with a comma in it. Captures what is before, inside and after. */
const SIMPLE_BRACES = /^([^{}]*)\{([^{}]*,[^{}]*)\}([^{}]*)$/;
/** `$NAME` or `${NAME}`. Captures the name. */
const VARIABLE = /\$\{?(\w+)\}?/g;
/** A part in double quotes, which is captured, an escaped character, or a part in single quotes. */
const QUOTED_PART = /("(?:\\.|[^"\\])*")|\\.|'[^']*'/gs;

type Variables = ReadonlyMap<string, string>;

/** Fills in simple braces, and the variables that the line itself has set. */
export function expandWord(word: Word, variables: Variables): Word[] {
  const braces = word.braces ? SIMPLE_BRACES.exec(word.value) : null;
  if (braces) {
    const [, before, choices = '', after] = braces;
    return choices.split(',').map((choice) => plainWord(`${before}${choice}${after}`));
  }

  // `$IFS` is a way to write a space.
  const valueOf = (name: string): string | undefined =>
    name === 'IFS' ? ' ' : variables.get(name);
  if (word.variables.every((name) => valueOf(name) === undefined)) return [word];

  const filled = word.value.replace(VARIABLE, (whole, name: string) => valueOf(name) ?? whole);
  const parts = word.text.startsWith('"') ? [filled] : filled.split(' ').filter(Boolean);
  return parts.map((value) => ({ ...word, value }));
}

export function expandRedirect(redirect: Redirect, variables: Variables): Redirect {
  if (!redirect.file) return redirect;
  const [file = redirect.file] = expandWord(redirect.file, variables);
  return { ...redirect, file };
}

/** Whether the shell fills nothing into the word. */
export function isLiteralWord({ text }: Word): boolean {
  const expandable = text.replace(QUOTED_PART, '$1');
  return !/[$`]/.test(expandable);
}
