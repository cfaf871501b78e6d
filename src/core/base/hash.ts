// Two FNV-1a hashes side by side. They name things, and protect nothing.

interface State {
  a: number;
  b: number;
}

const EMPTY: State = { a: 0x811c9dc5 | 0, b: 0x1000193 };

export const shortHash = (text: string): string => spelt(fed(EMPTY, text));

/** For many texts with one start, which is read once. Each hash is that of all its parts as one. */
export function hashesAfter(start: string): (middle: string, end: string) => string {
  const state = fed(EMPTY, start);
  return (middle, end) => spelt(fed(fed(state, middle), end));
}

function fed({ a, b }: State, text: string): State {
  const { imul } = Math;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    a = imul(a ^ unit, 0x1000193);
    b = imul(b ^ unit, 0x5bd1e995) ^ (b >>> 15);
  }
  return { a, b };
}

const spelt = ({ a, b }: State): string => hex(a >>> 16) + hex(a & 0xffff) + hex(b >>> 16);

const hex = (twoBytes: number): string => twoBytes.toString(16).padStart(4, '0');
