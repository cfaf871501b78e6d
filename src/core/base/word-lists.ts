/** Looks a word up in a list of words, which is quicker at start-up than making a set of them. */
export function hasWord(list: string, word: string): boolean {
  if (word === '') return false;

  for (let at = list.indexOf(word); at >= 0; at = list.indexOf(word, at + 1)) {
    if (isGap(list[at - 1]) && isGap(list[at + word.length])) return true;
  }
  return false;
}

/** The entry of a table whose keys are lists of words. */
export function entryFor<T>(table: Record<string, T>, word: string): T | undefined {
  const key = Object.keys(table).findLast((list) => hasWord(list, word));
  return key === undefined ? undefined : table[key];
}

const isGap = (character = ' '): boolean => character === ' ' || character === '\n';
