// What `${NAME%pattern}`, `${NAME#pattern}` and `${NAME/old/new}` make of a value.

/** The operator, then a pattern that has at most one `*` and nothing else that is special. */
const TRIM = /^(%%?|##?)([^*?[$`\\'"]*)(\*?)([^*?[$`\\'"]*)$/;
/** One or two slashes, plain text, and what takes its place. */
const REPLACEMENT = /^(\/\/?)([^*?[$`\\'"/#%]+)(?:\/([^$`\\'"]*))?$/;
const MAX_PATH_LENGTH = 1000;

/** `edit` is what follows the name. Undefined where the result cannot be told. */
export function editedValue(value: string, edit: string): string | undefined {
  if (value.length > MAX_PATH_LENGTH) return undefined;

  const [, slashes, old = '', fresh = ''] = REPLACEMENT.exec(edit) ?? [];
  if (slashes === '/') return value.replace(old, fresh);
  if (slashes === '//') return value.replaceAll(old, fresh);

  const [, operator, start = '', star, end = ''] = TRIM.exec(edit) ?? [];
  if (operator === undefined) return undefined;
  return trimmed(value, operator, (part) => {
    if (!star) return part === start + end;
    return part.startsWith(start) && part.slice(start.length).endsWith(end);
  });
}

/** `#` takes from the start and `%` from the end: the least that fits, or doubled the most. */
function trimmed(value: string, operator: string, fits: (part: string) => boolean): string {
  const cuts = Array.from({ length: value.length + 1 }, (_, index) => index);
  if (operator === '##' || operator === '%') cuts.reverse();

  if (operator.startsWith('#')) return value.slice(cuts.find((at) => fits(value.slice(0, at))));
  const cut = cuts.find((at) => fits(value.slice(at)));
  return value.slice(0, cut);
}
