// The operands of a command that sets a password, even plain words. Those of other commands about
// credentials stay in sight, since they tell `gh auth status` from `gh auth token`.
import { isLiteral } from './literals.ts';
import { type Secret, commandBefore, isMention } from './values.ts';

/** A program or subcommand such as `vncpasswd` or `reset-admin-password`. */
const SETTER = String.raw`(?:[a-z_]passwd|\b(?:(?:re)?set|change|update)[\w:-]{0,20}pass(?:word|phrase)|requirepass)`;
const WITH_OPERANDS = new RegExp(String.raw`${SETTER}((?: [\w!#%^+@./'"-]{1,100}){1,4})`, 'g');
/** Long enough for a password, and no flag, file or address. */
const PLAIN_WORD = /(?<= ['"]?)\w[\w!#%^+-]{7,}(?![^ '"])/g;

export function addOperands(secrets: Secret[], text: string): void {
  if (!text.includes('pass')) return;

  for (const { 0: command, 1: operands = '', index } of text.matchAll(WITH_OPERANDS)) {
    if (isMention(commandBefore(text, index))) continue;

    const offset = index + command.length - operands.length;
    for (const { 0: word, index: at } of operands.matchAll(PLAIN_WORD)) {
      const start = offset + at;
      if (isLiteral(word)) secrets.push({ start, end: start + word.length, isDoubtful: true });
    }
  }
}
