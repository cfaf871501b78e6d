// What stands in place of an empty queue. "No requests" is said only while every inbox is in sight.
import { byId } from './dom.ts';

export type Sight = 'looking' | 'seen' | 'lost';

const WORDS: Record<Sight, [title: string, detail: string]> = {
  lost: ['Cannot check for requests', 'The relay is not answering. An agent may be waiting.'],
  looking: ['Checking for requests', 'This takes a moment.'],
  seen: ['No requests', 'They appear here when an agent needs your answer.'],
};
const UNPAIRED = ['Not paired', 'No computer sends its requests to this phone.'];

const sights = new Map<object, Sight>();

/** With no `sight`, the inbox is no longer followed. */
export function noteSight(follower: object, sight?: Sight): void {
  if (sight) sights.set(follower, sight);
  else sights.delete(follower);

  const all = [...sights.values()];
  const worst = (['lost', 'looking', 'seen'] as const).find((each) => all.includes(each));
  const [title = '', detail = ''] = worst ? WORDS[worst] : UNPAIRED;
  byId('idle-title').textContent = title;
  byId('idle-detail').textContent = detail;
}
