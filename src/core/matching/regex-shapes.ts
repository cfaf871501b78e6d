// Turns a regex into wildcard patterns, so that one search for witnesses serves both.
// The patterns are only guesses at what the regex matches: the agent's `decide` has the last word.
import { type AST, RegExpParser } from '@eslint-community/regexpp';
import type { Pieces } from './wildcard.ts';

const MAX_SHAPES = 64;
const [WILD, BEGIN, END, BOUNDARY] = ['\u{F0000}', '\u{F0001}', '\u{F0002}', '\u{F0003}'];

/** With `anchored`, the regex is tried at the start of a text only. */
export function regexShapes(regex: RegExp, anchored = false): Pieces[] {
  let shapes: string[];
  try {
    shapes = either(
      new RegExpParser().parsePattern(regex.source, 0, undefined, { unicode: regex.unicode })
        .alternatives,
    );
  } catch {
    return [];
  }
  return [
    ...shapes,
    ...(regex.ignoreCase ? shapes.slice(0, 1).map((shape) => shape.toUpperCase()) : []),
  ].flatMap((shape) => {
    const starts = anchored || shape.startsWith(BEGIN) ? [shape] : [shape, `${WILD} ${shape}`];
    const endings =
      shape.endsWith(END) || shape.endsWith(WILD)
        ? ['']
        : shape.endsWith(' ')
          ? [WILD]
          : ['', ` ${WILD}`, ...(shape.endsWith(BOUNDARY) ? [] : [WILD])];
    return starts.flatMap((start) =>
      endings.map((ending) =>
        (start + ending).replace(/[\u{F0001}-\u{F0003}]/gu, '').split(/\u{F0000}+/u),
      ),
    );
  });
}

const either = (alternatives: AST.Alternative[]): string[] =>
  alternatives.flatMap(({ elements }) => sequence(elements)).slice(0, MAX_SHAPES);

function sequence(elements: AST.Element[]): string[] {
  return elements.reduce<string[]>(
    (heads, element) => {
      const tails = shapesOf(element);
      return heads.flatMap((head) => tails.map((tail) => head + tail)).slice(0, MAX_SHAPES);
    },
    [''],
  );
}

function shapesOf(element: AST.Element): string[] {
  switch (element.type) {
    case 'Character':
      return [String.fromCodePoint(element.value)];
    case 'Group':
    case 'CapturingGroup':
      return either(element.alternatives);
    case 'Assertion':
      return [
        element.kind === 'start'
          ? BEGIN
          : element.kind === 'end'
            ? END
            : element.kind === 'word'
              ? BOUNDARY
              : '',
      ];
    case 'Quantifier': {
      const inner = shapesOf(element.element);
      const isClass =
        element.element.type === 'CharacterSet' || element.element.type === 'CharacterClass';
      if (isClass && element.max > 20 && inner[0] === 'x') return [WILD];
      const repeated = inner.map((shape) =>
        shape.repeat(Math.min(Math.max(element.min, 1), 40)).slice(0, 500),
      );
      return element.min === 0 ? ['', ...repeated] : repeated;
    }
    case 'CharacterSet':
    case 'CharacterClass': {
      const members = new RegExp(element.raw);
      const listed =
        element.type === 'CharacterClass'
          ? element.elements.map(({ raw }) => raw.replace(/^\\/, '').charAt(0))
          : [];
      return [
        ['x', ' ', '1', 'X', '/', ...listed].find((character) => members.test(character)) ?? '_',
      ];
    }
    default:
      return [''];
  }
}
