import { mask } from '../core/secrets/mask.ts';

export const wantsColour = (): boolean => !process.env.NO_COLOR && process.env.TERM !== 'dumb' && process.stdout.isTTY === true;

/** Results go to stdout. */
export const print = (text: string): void => void process.stdout.write(text);

/** All else goes to stderr. */
export const tell = (message: string): void => void process.stderr.write(`${message.split('\n').map(mask).join('\n')}\n`);
