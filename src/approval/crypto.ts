// WebCrypto, as both Node and the phone's browser have it. Bytes travel as unpadded base64url.
export type Key = Awaited<ReturnType<typeof crypto.subtle.importKey>>;
export type Bytes = Uint8Array<ArrayBuffer>;
export interface KeyPair {
  publicKey: Key;
  privateKey: Key;
}

const NONCE_BYTES = 12;

export const utf8 = (text: string): Bytes => new TextEncoder().encode(text);
export const fromBase64 = (text: string): Bytes =>
  Uint8Array.from(atob(text.replaceAll('-', '+').replaceAll('_', '/')), (char) =>
    char.charCodeAt(0),
  );

function toBase64(bytes: Uint8Array | ArrayBuffer): string {
  const binary = Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join('');
  return btoa(binary).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

export const randomToken = (length = 32): string =>
  toBase64(crypto.getRandomValues(new Uint8Array(length)));

export async function sha256(data: string | Bytes): Promise<string> {
  const digest = await crypto.subtle.digest(
    'SHA-256',
    typeof data === 'string' ? utf8(data) : data,
  );
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** The private keys cannot be exported. */
export const newExchangeKeys = async (): Promise<KeyPair> =>
  (await crypto.subtle.generateKey({ name: 'X25519' }, false, ['deriveBits'])) as KeyPair;
export const newSigningKeys = async (): Promise<KeyPair> =>
  (await crypto.subtle.generateKey({ name: 'Ed25519' }, false, ['sign', 'verify'])) as KeyPair;
export const publicPart = async ({ publicKey }: KeyPair): Promise<string> =>
  toBase64(await crypto.subtle.exportKey('raw', publicKey));

export async function hkdf(
  material: Bytes | ArrayBuffer,
  salt: Bytes,
  info: string,
): Promise<string> {
  const key = await crypto.subtle.importKey('raw', material, 'HKDF', false, ['deriveBits']);
  return toBase64(
    await crypto.subtle.deriveBits(
      { name: 'HKDF', hash: 'SHA-256', salt, info: utf8(info) },
      key,
      256,
    ),
  );
}

export async function agree({ privateKey }: KeyPair, theirs: string): Promise<ArrayBuffer> {
  const algorithm = { name: 'X25519' };
  const theirKey = await crypto.subtle.importKey('raw', fromBase64(theirs), algorithm, false, []);
  return crypto.subtle.deriveBits({ ...algorithm, public: theirKey }, privateKey, 256);
}

export const boxKey = (raw: string): Promise<Key> =>
  crypto.subtle.importKey('raw', fromBase64(raw), 'AES-GCM', false, ['encrypt', 'decrypt']);

/**
 * A box opens only for the `purpose` that it was sealed for, so that none can stand in for another.
 */
export async function seal(key: Key, purpose: string, value: object): Promise<string> {
  const iv = crypto.getRandomValues(new Uint8Array(NONCE_BYTES));
  const sealed = await crypto.subtle.encrypt(
    { name: 'AES-GCM', iv, additionalData: utf8(purpose) },
    key,
    utf8(JSON.stringify(value)),
  );
  return toBase64(iv) + toBase64(sealed);
}

export async function unseal(key: Key, purpose: string, box: string): Promise<unknown> {
  const bytes = fromBase64(box);
  const plain = await crypto.subtle.decrypt(
    { name: 'AES-GCM', iv: bytes.slice(0, NONCE_BYTES), additionalData: utf8(purpose) },
    key,
    bytes.slice(NONCE_BYTES),
  );
  return JSON.parse(new TextDecoder().decode(plain));
}

export const sign = async (key: Key, text: string): Promise<string> =>
  toBase64(await crypto.subtle.sign('Ed25519', key, utf8(text)));

export async function verifies(
  publicKey: string,
  signature: string,
  text: string,
): Promise<boolean> {
  const key = await crypto.subtle.importKey('raw', fromBase64(publicKey), 'Ed25519', false, [
    'verify',
  ]);
  return crypto.subtle.verify('Ed25519', key, fromBase64(signature), utf8(text));
}
