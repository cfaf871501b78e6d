/** A pattern's literal pieces, with any text between each two. One piece is an exact match. */
export type Pieces = readonly string[];

export const ANYTHING: Pieces = ['', ''];

export const piecesOf = (pattern: string): Pieces => pattern.split(/\*+/);

const isBlank = (piece: string): boolean => piece.trim() === '';

/** Whether the pattern has nothing but wildcards and blanks. */
export const isWild = (pieces: Pieces): boolean => pieces.length > 1 && pieces.every(isBlank);

/** Takes linear time, which a regex made from the pattern would not. */
export function matchesPieces(pieces: Pieces, text: string): boolean {
  const first = pieces[0] ?? '';
  if (pieces.length === 1) return text === first;
  const last = pieces[pieces.length - 1] ?? '';
  if (!text.startsWith(first) || !text.endsWith(last)) return false;

  let at = first.length;
  for (let index = 1; index < pieces.length - 1; index++) {
    const piece = pieces[index] ?? '';
    const found = text.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return at <= text.length - last.length;
}

export const matchesWildcard = (pattern: string, text: string): boolean =>
  matchesPieces(piecesOf(pattern), text);
