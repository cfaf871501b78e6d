import { element } from './dom.ts';

// All that draws nothing or passes for a space, but for the space, tab and line feed themselves.
const HIDDEN = /((?:(?![ \t\n])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]){1,1000})/gu;

const spell = (run: string): string => Array.from(run, (character) => (character === '\r' ? '\\r' : `\\u{${character.codePointAt(0)?.toString(16)}}`)).join('');

export const visibleLine = (text: string): string => text.replace(HIDDEN, spell).replaceAll('\n', '\\n');

/** The text with its line breaks, and with each hidden character spelled out and marked. */
export function visibleBlock(text: string): HTMLElement {
  const block = element('pre', { translate: 'no' });
  text.split(HIDDEN).forEach((part, index) => block.append(index % 2 ? element('mark', {}, spell(part)) : part));
  return block;
}
