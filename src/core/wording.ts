import { distance } from 'fastest-levenshtein';

export const count = (amount: number, noun: string, plural = `${noun}s`): string => `${amount} ${amount === 1 ? noun : plural}`;

/** The first few items, and how many are left out. */
export function listSome(items: readonly string[], most = 3): string {
  const shown = items.slice(0, most).join(', ');
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

export const clip = (text: string, length: number): string => (text.length > length ? `${text.slice(0, length - 1)}…` : text);

/** The known name that `name` is most likely a slip for. */
export function nearest(name: string, known: Iterable<string>, tolerance = Math.max(1, Math.floor(name.length / 4))): string | undefined {
  const plain = (text: string): string => text.toLowerCase().replace(/[_-]/g, '');
  let best: { name: string; gap: number } | undefined;
  for (const candidate of known) {
    const gap = distance(plain(name), plain(candidate));
    if (gap <= tolerance && (!best || gap < best.gap)) best = { name: candidate, gap };
  }
  return best?.name;
}

export function didYouMean(name: string, known: Iterable<string>): string {
  const match = nearest(name, known, Math.max(2, Math.floor(name.length / 2)));
  return match ? ` Did you mean ${match}?` : '';
}
