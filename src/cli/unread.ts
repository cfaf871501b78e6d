import { whyUnread } from '../app/unread.ts';
import type { Place } from '../core/base/paths.ts';
import type { Source } from '../core/model/source.ts';
import { tell } from './terminal.ts';

/** For commands that print no findings. */
export function tellUnread(unread: readonly Source[], place: Place, consequence: string): void {
  for (const source of unread) tell(`${whyUnread(source, place)} ${consequence}`);
}
