import { distance } from 'fastest-levenshtein';

export const count = (amount: number, noun: string, plural = `${noun}s`): string =>
  `${amount} ${amount === 1 ? noun : plural}`;

/** The first few items, and how many are left out. */
export function listSome(items: readonly string[], most = 3): string {
  const shown = items.slice(0, most).join(', ');
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

export const clip = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;

const plain = (text: string): string => text.toLowerCase().replace(/[_-]/g, '');

/** The known name that `name` is most likely a slip for. */
export function nearest(
  name: string,
  known: Iterable<string>,
  tolerance: number,
): string | undefined {
  const typed = plain(name);
  let best: { name: string; gap: number } | undefined;
  for (const candidate of known) {
    const meant = plain(candidate);
    const gap =
      Math.abs(typed.length - meant.length) > tolerance ? Infinity : distance(typed, meant);
    if (gap <= tolerance && (!best || gap < best.gap)) best = { name: candidate, gap };
  }
  return best?.name;
}

/** Suggests a name that is spelt nearly alike, or else one of which `name` is a part. */
export function didYouMean(name: string, known: readonly string[]): string {
  const typed = plain(name);
  const match =
    nearest(name, known, Math.max(2, Math.floor(typed.length / 3))) ??
    known.find((candidate) => typed.length > 2 && plain(candidate).includes(typed));
  return match ? ` Did you mean ${match}?` : '';
}

export const lowerFirst = (text: string): string =>
  /^(Claude|Codex|Gemini|Copilot|VS Code|Zed|[A-Z]{2})/.test(text)
    ? text
    : text.charAt(0).toLowerCase() + text.slice(1);
