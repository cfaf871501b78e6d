// A file like .gitignore, as the list `patterns`.
import { Node, type Parsed, START } from './tree.ts';

export function parsePatterns(text: string): Parsed {
  const whole = { start: 0, end: text.length };
  const root = new Node('object', whole);
  const list = root.set('patterns', START, new Node('array', whole));
  for (const { 0: pattern, index: start } of text.matchAll(/\S(?:[^\r\n]*\S)?/g)) {
    if (pattern.startsWith('#')) continue;
    list.push(new Node('scalar', { start, end: start + pattern.length }, pattern));
  }
  return { root };
}
