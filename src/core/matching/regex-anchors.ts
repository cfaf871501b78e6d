// What `^` and `$` do to a regex that is tried in the middle of a longer text.
import { type AST, RegExpParser } from '@eslint-community/regexpp';

export interface StrayAnchors {
  /** No way through the regex avoids them, so it matches nothing. */
  blockAll: boolean;
  kinds: ReadonlySet<'start' | 'end'>;
}

/** `tail` holds the characters that follow the part of the text that the regex is meant for. */
export function strayAnchors(source: string, tail: string): StrayAnchors {
  const kinds = new Set<'start' | 'end'>();

  // These visit every part, and so cannot stop at the first answer.
  const areAllBlocked = (alternatives: AST.Alternative[]): boolean =>
    alternatives.map(isBlocked).every(Boolean);
  const isBlocked = ({ elements }: AST.Alternative): boolean =>
    elements.map((element, index) => blocks(element, elements[index - 1])).includes(true);

  const blocks = (element: AST.Element, previous?: AST.Element): boolean => {
    switch (element.type) {
      case 'Group':
      case 'CapturingGroup':
        return areAllBlocked(element.alternatives);
      case 'Quantifier':
        return blocks(element.element) && element.min > 0;
      case 'Assertion':
        if (element.kind !== 'start' && element.kind !== 'end') return false;
        if (element.kind === 'end' && previous && runsThrough(previous, tail)) return false;
        kinds.add(element.kind);
        return true;
      default:
        return false;
    }
  };

  const blockAll = areAllBlocked(new RegExpParser().parsePattern(source).alternatives);
  return { blockAll, kinds };
}

/** Whether a part such as `.*` can take in the tail, and so reach the real end of the text. */
function runsThrough(element: AST.Element, tail: string): boolean {
  switch (element.type) {
    case 'Group':
    case 'CapturingGroup':
      return element.alternatives.some(({ elements }) => {
        const last = elements.at(-1);
        return last !== undefined && runsThrough(last, tail);
      });
    case 'Quantifier': {
      const repeated = element.element;
      const isClass = repeated.type === 'CharacterSet' || repeated.type === 'CharacterClass';
      if (!isClass) return runsThrough(repeated, tail);
      return element.max === Infinity && new RegExp(`^${repeated.raw}+$`).test(tail);
    }
    default:
      return false;
  }
}
