/** Two FNV-1a hashes side by side, of the texts as one. It names things, and protects nothing. */
export function shortHash(...texts: string[]): string {
  const { imul } = Math;
  let a = 0x811c9dc5 | 0;
  let b = 0x1000193;
  for (const text of texts) {
    for (let index = 0; index < text.length; index++) {
      const unit = text.charCodeAt(index);
      a = imul(a ^ unit, 0x1000193);
      b = imul(b ^ unit, 0x5bd1e995) ^ (b >>> 15);
    }
  }
  return hex(a >>> 16) + hex(a & 0xffff) + hex(b >>> 16);
}

/** `toString(16)` takes longer than the hashing. */
const digit = (bits: number): number => '0123456789abcdef'.charCodeAt(bits & 15);
const hex = (twoBytes: number): string =>
  String.fromCharCode(
    digit(twoBytes >> 12),
    digit(twoBytes >> 8),
    digit(twoBytes >> 4),
    digit(twoBytes),
  );
