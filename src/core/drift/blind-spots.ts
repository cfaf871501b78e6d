// Tells whether something that we do not audit is new or changed, without keeping what it says.
import { digest } from '../base/digest.ts';
import type { BlindSpot, Source } from '../model/source.ts';
import { hideSecrets } from '../secrets/mask.ts';

function markOf({ title, node }: BlindSpot, { text }: Source): string {
  // A file that is not parsed has nothing but its text.
  const isWholeText = !node.parent && node.children.length === 0;
  const content = isWholeText ? text.replaceAll('\r\n', '\n') : JSON.stringify(node.plain());
  return digest(`${title}\n${hideSecrets(content)}`);
}

export const blindMarksOf = (source: Source): readonly string[] =>
  source.blindMarks ?? source.blindSpots.map((spot) => markOf(spot, source));

/** `old` is null for a new file, and undefined for one that has not changed. */
export function changedBlindSpots(source: Source, old: Source | null | undefined): BlindSpot[] {
  if (old === undefined || source.blindSpots.length === 0) return [];
  const known = old ? blindMarksOf(old) : [];
  return source.blindSpots.filter((spot) => !known.includes(markOf(spot, source)));
}
