import { COMMENT, TRAILING_COMMA } from '../formats/json.ts';
import type { Source } from '../model/source.ts';
import { applySplices, deleting } from './splice.ts';

const MAX_REPAIRS = 1000;

export const isRepairable = ({ problems }: Source): boolean =>
  problems.some(({ message }) => message === COMMENT || message === TRAILING_COMMA);

/** The text without the comments and trailing commas that its agent does not accept. */
export function repaired({ kind, text: original }: Source): string {
  let text = original;
  for (let count = 0; count < MAX_REPAIRS; count++) {
    const { fault } = kind.format.parse(text);
    if (fault?.message !== COMMENT && fault?.message !== TRAILING_COMMA) break;
    text = applySplices(
      text,
      fault.message === COMMENT ? deleting(text, [fault.span]) : [fault.span],
    );
  }
  return text;
}
