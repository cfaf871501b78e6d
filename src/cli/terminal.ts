import { fstatSync } from 'node:fs';
import { mask } from '../core/secrets/mask.ts';
import { UserError, causeOf, codeOf } from '../workspace/errors.ts';
import { writeWhole } from './descriptors.ts';

/** Only a terminal needs Node's streams, which load slowly and hold a long report in memory. */
function streamOf(descriptor: 1 | 2): NodeJS.WriteStream | undefined {
  if (!fstatSync(descriptor).isCharacterDevice()) return undefined;
  const stream = descriptor === 1 ? process.stdout : process.stderr;
  return stream.isTTY ? stream : undefined;
}

function write(descriptor: 1 | 2, text: string): void {
  const stream = streamOf(descriptor);
  if (stream) stream.write(text);
  else writeWhole(descriptor, text);
}

export const isTerminal = (): boolean => streamOf(1) !== undefined;

/** A terminal may take its text later. Anything else has it once `print` or `tell` returns. */
export const hasWrittenAll = (): boolean => !streamOf(1) && !streamOf(2);

export const wantsColour = (): boolean =>
  !process.env.NO_COLOR && process.env.TERM !== 'dumb' && isTerminal();

/** Results go to stdout. */
export function print(text: string): void {
  try {
    write(1, text);
  } catch (error) {
    // A reader such as `head` may leave early.
    if (!/^(EPIPE|EOF)$/.test(codeOf(error))) {
      throw new UserError(`the result could not be written: ${causeOf(error)}.`);
    }
  }
}

/** Asks a person. With no terminal, the answer is no. */
export const confirm = async (question: string): Promise<boolean> =>
  /^y(es)?$/i.test((await ask(`${question} [y/N]`)) ?? '');

/** Undefined with no terminal, or where the person breaks off. */
export async function ask(question: string): Promise<string | undefined> {
  if (!process.stdin.isTTY) return undefined;
  const reader = (await import('node:readline/promises')).createInterface({
    input: process.stdin,
    output: process.stderr,
  });
  const answer = await reader.question(`${question} `).catch(() => undefined);
  reader.close();
  return answer?.trim();
}

/** All else goes to stderr. */
export function tell(message: string): void {
  try {
    write(2, `${message.split('\n').map(mask).join('\n')}\n`);
  } catch {
    // There is nowhere left to say it, and a crash would exit with 1, which stands for findings.
  }
}

/** Rewrites one line of stderr, if that is a terminal. Empty text clears the line. */
export function showProgress(text: string): void {
  if (process.env.TERM !== 'dumb') streamOf(2)?.write(`\r\x1b[K${text}`);
}
