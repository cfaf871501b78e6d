import { mask } from '../core/secrets/mask.ts';

export const wantsColour = (): boolean => !process.env.NO_COLOR && process.env.TERM !== 'dumb' && process.stdout.isTTY === true;

/** Results go to stdout. */
export const print = (text: string): void => void process.stdout.write(text);

/** Asks a person. With no terminal, the answer is no. */
export async function confirm(question: string): Promise<boolean> {
  if (!process.stdin.isTTY) return false;
  const reader = (await import('node:readline/promises')).createInterface({ input: process.stdin, output: process.stderr });
  const answer = await reader.question(`${question} [y/N] `).catch(() => '');
  reader.close();
  return /^y(es)?$/i.test(answer.trim());
}

/** All else goes to stderr. */
export const tell = (message: string): void => void process.stderr.write(`${message.split('\n').map(mask).join('\n')}\n`);
