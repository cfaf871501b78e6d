import { fstatSync } from 'node:fs';
import { clip } from '../core/base/wording.ts';
import { mask } from '../core/secrets/mask.ts';
import { UserError, causeOf, codeOf } from '../workspace/errors.ts';
import { writeWhole } from './descriptors.ts';

const USUAL_COLUMNS = 80;

/** Only a terminal needs Node's streams, which load slowly and hold a long report in memory. */
function streamOf(descriptor: 1 | 2): NodeJS.WriteStream | undefined {
  if (!fstatSync(descriptor).isCharacterDevice()) return undefined;
  const stream = descriptor === 1 ? process.stdout : process.stderr;
  return stream.isTTY ? stream : undefined;
}

/** The last line of the terminal, which is rewritten. It gives way to all other text. */
const status = { isShown: false, isAsking: false };

function write(descriptor: 1 | 2, text: string): void {
  showStatus('');
  const stream = streamOf(descriptor);
  if (stream) stream.write(text);
  else writeWhole(descriptor, text);
}

const isTerminal = (): boolean => streamOf(1) !== undefined;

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
  (await yesOrNo(question)) === true;

/** Undefined with no terminal, or where the person breaks off. */
export async function yesOrNo(question: string): Promise<boolean | undefined> {
  const answer = await ask(`${question} [y/N]`);
  return answer === undefined ? undefined : /^y(es)?$/i.test(answer);
}

export const isAsking = (): boolean => status.isAsking;

/** Undefined with no terminal, or where the person breaks off. */
export async function ask(question: string): Promise<string | undefined> {
  if (!process.stdin.isTTY) return undefined;
  showStatus('');
  status.isAsking = true;
  const reader = (await import('node:readline/promises')).createInterface({
    input: process.stdin,
    output: process.stderr,
  });
  const answer = await reader.question(`${question} `).catch(() => undefined);
  reader.close();
  status.isAsking = false;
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

/** It loads no stream, so a quick run pays nothing for it. */
export const mayShowStatus = (): boolean =>
  process.env.TERM !== 'dumb' && fstatSync(2).isCharacterDevice();

/** Rewrites one line of stderr, if that is a terminal. Empty text clears the line. */
export function showStatus(text: string): void {
  if (text === '' && !status.isShown) return;
  const stream = streamOf(2);
  // A line that wraps cannot be rewritten.
  stream?.write(`\r\x1b[K${clip(text, (stream.columns || USUAL_COLUMNS) - 1)}`);
  status.isShown = text !== '';
}
