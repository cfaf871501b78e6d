/** Two FNV-1a hashes side by side. It names things, and protects nothing. */
export function shortHash(text: string): string {
  const { imul } = Math;
  let a = 0x811c9dc5 | 0;
  let b = 0x1000193;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    a = imul(a ^ unit, 0x1000193);
    b = imul(b ^ unit, 0x5bd1e995) ^ (b >>> 15);
  }
  return (a >>> 0).toString(16).padStart(8, '0') + (b >>> 16).toString(16).padStart(4, '0');
}
