import { INVISIBLE, spellOut } from '../core/base/invisible.ts';
import { element } from './dom.ts';

// Tabs and line feeds lay a command out. What only passes for a space does not part its words, so that is marked too.
const HIDDEN = new RegExp(String.raw`((?:(?![ \t\n])(?:${INVISIBLE}|\p{Zs})){1,1000})`, 'gu');

export const visibleLine = (text: string): string =>
  text.replace(HIDDEN, spellOut).replaceAll('\n', '\\n');

const marked = (text: string): (Node | string)[] =>
  text.split(HIDDEN).map((part, index) => (index % 2 ? element('mark', {}, spellOut(part)) : part));

/** The text with its line breaks, with each hidden character spelled out and marked, and with a diff's changes in colour. */
export function visibleBlock(text: string): HTMLElement {
  const block = element('pre', { translate: 'no' });
  const start = text.search(/^@@ -\d/m);
  const parts =
    start < 0
      ? [text]
      : [text.slice(0, start), '', ...text.slice(start).split(/(?<=\n)([+-][^\n]*)/)];
  parts.forEach((part, index) => {
    const place =
      index % 2 && part
        ? block.appendChild(element(part.startsWith('+') ? 'ins' : 'del', {}))
        : block;
    for (const piece of marked(part)) place.append(piece);
  });
  return block;
}
