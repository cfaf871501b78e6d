import { INVISIBLE, spellOut } from '../core/invisible.ts';
import { element } from './dom.ts';

// Tabs and line feeds lay a command out. What only passes for a space does not part its words, so that is marked too.
const HIDDEN = new RegExp(String.raw`((?:(?![ \t\n])(?:${INVISIBLE}|\p{Zs})){1,1000})`, 'gu');

export const visibleLine = (text: string): string => text.replace(HIDDEN, spellOut).replaceAll('\n', '\\n');

/** The text with its line breaks, and with each hidden character spelled out and marked. */
export function visibleBlock(text: string): HTMLElement {
  const block = element('pre', { translate: 'no' });
  text.split(HIDDEN).forEach((part, index) => block.append(index % 2 ? element('mark', {}, spellOut(part)) : part));
  return block;
}
