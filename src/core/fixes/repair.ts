import { isLax } from '../formats/json.ts';
import type { Source } from '../model/source.ts';
import { applySplices, deleting } from './splice.ts';

const MAX_REPAIRS = 1000;

export const isRepairable = ({ problems }: Source): boolean => problems.some(isLax);

/** The text without the comments and trailing commas that its agent does not accept. */
export function repaired({ kind, text: original }: Source): string {
  let text = original;
  for (let count = 0; count < MAX_REPAIRS; count++) {
    const { fault } = kind.format.parse(text);
    if (!fault || !isLax(fault)) break;

    const splices = fault.cause === 'comment' ? deleting(text, [fault.span]) : [fault.span];
    text = applySplices(text, splices);
  }
  return text;
}
