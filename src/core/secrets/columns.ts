// The values that an SQL `INSERT` gives to a column with the name of a secret.
import { isSecretName } from './names.ts';
import { type Secret, asSecret, matchAt, valueAt } from './values.ts';

/** The names of the columns, up to the first row. */
const COLUMNS = /\(([\w\s,"`\\]{1,500})\)\s{0,9}values\s{0,9}(?=\()/gi;
const ROW_START = /\s{0,9},?\s{0,9}\(\s{0,9}/y;
/** A number, a word such as `NULL`, or a call such as `now()`. */
const UNQUOTED = /[\w.$?-]{1,80}(?:\([^()]{0,200}\))?(?![\w'])/y;
const AFTER_VALUE = /\s{0,9}[,)]\s{0,9}/y;

/** Returns where the row ends, or undefined if it cannot be followed. */
function addRow(
  secrets: Secret[],
  text: string,
  start: number,
  names: string[],
): number | undefined {
  const opening = matchAt(ROW_START, text, start);
  if (opening === undefined) return undefined;

  let at = start + opening.length;
  for (const name of names) {
    const unquoted = matchAt(UNQUOTED, text, at);
    if (unquoted === undefined) {
      const value = valueAt(text, at);
      const secret = isSecretName(name, value.text) && asSecret(text, value, true);
      if (secret) secrets.push(secret);
      at = value.next;
    } else {
      at += unquoted.length;
    }

    const gap = matchAt(AFTER_VALUE, text, at);
    if (gap === undefined) return undefined;
    at += gap.length;
  }
  return at;
}

export function addColumnSecrets(secrets: Secret[], text: string): void {
  if (!/values/i.test(text)) return;

  for (const { 0: head, 1: columns = '', index } of text.matchAll(COLUMNS)) {
    const names = columns.split(',').map((name) => name.replace(/\W/g, ''));
    let at: number | undefined = index + head.length;
    while (at !== undefined) at = addRow(secrets, text, at, names);
  }
}
