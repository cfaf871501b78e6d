import { HIDDEN_RUN, spellOut } from '../core/base/invisible.ts';
import { element } from './dom.ts';

const HIDDEN = new RegExp(HIDDEN_RUN, 'gu');

/** The header of a diff's hunk. */
const HUNK_START = /^@@ -\d/m;
/** A line that a diff adds or removes. */
const CHANGED_LINE = /(?<=\n)([+-][^\n]*)/;

export const visibleLine = (text: string): string =>
  text.replace(HIDDEN, spellOut).replaceAll('\n', '\\n');

const marked = (text: string): (Node | string)[] =>
  text.split(HIDDEN).map((part, index) => (index % 2 ? element('mark', {}, spellOut(part)) : part));

function appendMarked(place: HTMLElement, text: string): void {
  for (const piece of marked(text)) place.append(piece);
}

function appendHunks(block: HTMLElement, hunks: string): void {
  // The split leaves each changed line at an odd index.
  hunks.split(CHANGED_LINE).forEach((part, index) => {
    if (index % 2 === 0) {
      appendMarked(block, part);
      return;
    }
    const change = element(part.startsWith('+') ? 'ins' : 'del', {});
    appendMarked(change, part);
    block.append(change);
  });
}

/**
 * The text with its line breaks, with each hidden character spelled out and marked, and with a
 * diff's changes in colour.
 */
export function visibleBlock(text: string): HTMLElement {
  const block = element('pre', { translate: 'no' });
  const hunksAt = text.search(HUNK_START);
  if (hunksAt < 0) {
    appendMarked(block, text);
  } else {
    appendMarked(block, text.slice(0, hunksAt));
    appendHunks(block, text.slice(hunksAt));
  }
  return block;
}
