// A next step, as a command that can be typed where this one was.
import { type NextStep, type Remedy, adviceOn } from '../app/next-step.ts';
import { clip } from '../core/base/wording.ts';
import { whereOf } from '../core/model/located.ts';
import { quote } from '../core/shell/quote.ts';
import type { Input } from './command.ts';

const ADVICE_WIDTH = 200;

/** A command that takes the folder, with the folder and scope that this one was given. */
export function commandLike(input: Input, name: string, ...flags: string[]): string {
  const scope = input.value('scope') === 'project' ? ['--scope project'] : [];
  return ['grantwatch', name, ...input.operands.map(quote), ...scope, ...flags].join(' ');
}

/** A command that works in the current folder. */
function commandIn({ operands: [folder = '.'] }: Input, words: string): string {
  return folder === '.' ? `grantwatch ${words}` : `cd ${quote(folder)} && grantwatch ${words}`;
}

export function stepInWords({ remedy, finding }: NextStep, input: Input): string {
  const where = whereOf(finding);
  const advice = adviceOn(finding);
  const words: Record<Remedy, string> = {
    'make-safe': commandLike(input, 'make-safe'),
    revoke: commandIn(input, `revoke ${quote(where)}`),
    review: commandIn(input, 'review'),
    protect: commandIn(input, 'protect'),
    repair: `repair ${where}, then run ${commandLike(input, 'scan')}`,
    edit: advice ? `edit ${where}: ${clip(advice, ADVICE_WIDTH)}` : `edit ${where}`,
  };
  return words[remedy];
}
