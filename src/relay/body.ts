import type { IncomingMessage } from 'node:http';
import { LIMITS } from './limits.ts';
import { Gauge } from './meters.ts';
import { Refused, malformed, overLimit } from './refusals.ts';
import { HASH } from './tokens.ts';

export type Fields = Record<string, unknown>;

const uploading = new Gauge();

export const isObject = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/**
 * After a refusal the rest is read and dropped, so that the client gets the refusal and not a
 * reset.
 */
function receive(request: IncomingMessage, user: string, maxBytes: number): Promise<Buffer> {
  let size = 0;
  return new Promise<Buffer>((resolve, reject) => {
    const chunks: Buffer[] = [];
    const refuse = (refusal: Refused): void => {
      request.off('data', keep).resume();
      chunks.length = 0;
      reject(refusal);
    };
    const keep = (chunk: Buffer): void => {
      size += chunk.length;
      chunks.push(chunk);
      const inFlight = uploading.add(user, chunk.length);
      if (size > maxBytes) {
        refuse(new Refused(413, 'too-large', `This body may have at most ${maxBytes} bytes.`));
      } else if (inFlight > LIMITS.uploadingBytes) {
        refuse(
          overLimit(
            'too-many-uploads',
            `A user may be sending at most ${LIMITS.uploadingBytes} bytes at a time.`,
          ),
        );
      }
    };
    const cutShort = (): void => refuse(malformed('The body was cut short.'));

    if (request.destroyed) {
      cutShort();
      return;
    }
    request
      .on('data', keep)
      .on('error', cutShort)
      .on('end', () => resolve(Buffer.concat(chunks.splice(0))));
  }).finally(() => uploading.add(user, -size));
}

export async function readFields(
  request: IncomingMessage,
  user: string,
  maxBytes: number = LIMITS.smallBodyBytes,
): Promise<Fields> {
  const bytes = await receive(request, user, maxBytes);
  let value: unknown;
  try {
    value = JSON.parse(bytes.toString());
  } catch {
    throw malformed('The body is not JSON.');
  }
  if (!isObject(value)) throw malformed('The body must be a JSON object.');
  return value;
}

/** SQLite would cut a text at a NUL, and neither store keeps half of a surrogate pair. */
export function textOf(fields: Fields, name: string): string {
  const value = fields[name];
  if (
    typeof value !== 'string' ||
    value === '' ||
    value.includes('\0') ||
    /\p{Surrogate}/u.test(value)
  ) {
    throw malformed(`"${name}" must be text.`);
  }
  return value;
}

export function hashOf(fields: Fields, name: string): string {
  const value = textOf(fields, name);
  if (!HASH.test(value)) throw malformed(`"${name}" must be a SHA-256 hash in lowercase hex.`);
  return value;
}
