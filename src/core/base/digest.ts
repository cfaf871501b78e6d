import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';

/**
 * Stands for a text whose author might want a change to it to go unseen. Its 128 bits come in two
 * halves, since one long random word would be masked as a secret.
 */
export function digest(text: string): string {
  const hex = bytesToHex(sha256(text));
  return `${hex.slice(0, 16)}.${hex.slice(16, 32)}`;
}
