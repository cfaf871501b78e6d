// Turns a regex into wildcard patterns, so that one search for witnesses serves both.
// The patterns only guess at what the regex matches: the agent's `decide` has the last word.
import { type AST, RegExpParser } from '@eslint-community/regexpp';
import type { Pieces } from './wildcard.ts';

const MAX_SHAPES = 64;
const MAX_REPEATS = 40;
const MAX_REPEATED_LENGTH = 500;
/** A class that may repeat more often than this counts as a wildcard. */
const MAX_COUNTED_REPEATS = 20;

// A shape is a text in which these private-use characters mark what is not literal.
const WILD = '\u{F0000}';
const BEGIN = '\u{F0001}';
const END = '\u{F0002}';
const BOUNDARY = '\u{F0003}';
const WILD_MARKS = /\u{F0000}+/u;
const ASSERTION_MARKS = /[\u{F0001}-\u{F0003}]/gu;

/** Tried in turn as the member of a class. One that holds the first is taken for any text. */
const USUAL_CHARACTERS = ['x', ' ', '1', 'X', '/'];

/** With `anchored`, the regex is tried at the start of a text only. */
export function regexShapes(regex: RegExp, anchored = false): Pieces[] {
  const shapes = shapesOfRegex(regex);
  const [first] = shapes;
  if (regex.ignoreCase && first !== undefined) shapes.push(first.toUpperCase());

  return shapes.flatMap((shape) => {
    const starts = anchored || shape.startsWith(BEGIN) ? [shape] : [shape, `${WILD} ${shape}`];
    const endings = endingsOf(shape);
    return starts.flatMap((start) => endings.map((ending) => piecesOfShape(start + ending)));
  });
}

/** None for a regex that cannot be taken apart. */
function shapesOfRegex({ source, unicode }: RegExp): string[] {
  try {
    const pattern = new RegExpParser().parsePattern(source, 0, undefined, { unicode });
    return either(pattern.alternatives);
  } catch {
    return [];
  }
}

/** What may follow the match: nothing, further words, or the rest of its last word. */
function endingsOf(shape: string): string[] {
  if (shape.endsWith(END) || shape.endsWith(WILD)) return [''];
  if (shape.endsWith(' ')) return [WILD];
  if (shape.endsWith(BOUNDARY)) return ['', ` ${WILD}`];
  return ['', ` ${WILD}`, WILD];
}

const piecesOfShape = (shape: string): Pieces =>
  shape.replace(ASSERTION_MARKS, '').split(WILD_MARKS);

const either = (alternatives: AST.Alternative[]): string[] =>
  alternatives.flatMap(({ elements }) => sequence(elements)).slice(0, MAX_SHAPES);

function sequence(elements: AST.Element[]): string[] {
  let shapes = [''];
  for (const element of elements) {
    const tails = shapesOf(element);
    shapes = shapes.flatMap((head) => tails.map((tail) => head + tail)).slice(0, MAX_SHAPES);
  }
  return shapes;
}

function shapesOf(element: AST.Element): string[] {
  switch (element.type) {
    case 'Character':
      return [String.fromCodePoint(element.value)];
    case 'Group':
    case 'CapturingGroup':
      return either(element.alternatives);
    case 'Assertion':
      return [markOf(element)];
    case 'Quantifier':
      return repetitions(element);
    case 'CharacterSet':
    case 'CharacterClass':
      return [memberOf(element)];
    default:
      return [''];
  }
}

function markOf({ kind }: AST.Assertion): string {
  if (kind === 'start') return BEGIN;
  if (kind === 'end') return END;
  if (kind === 'word') return BOUNDARY;
  return '';
}

function repetitions({ element, min, max }: AST.Quantifier): string[] {
  const inner = shapesOf(element);
  const isClass = element.type === 'CharacterSet' || element.type === 'CharacterClass';
  const takesAnyText = isClass && inner[0] === USUAL_CHARACTERS[0];
  if (takesAnyText && max > MAX_COUNTED_REPEATS) return [WILD];

  const times = Math.min(Math.max(min, 1), MAX_REPEATS);
  const repeated = inner.map((shape) => shape.repeat(times).slice(0, MAX_REPEATED_LENGTH));
  return min === 0 ? ['', ...repeated] : repeated;
}

function memberOf(element: AST.CharacterSet | AST.CharacterClass): string {
  const members = new RegExp(element.raw);
  const listed = element.type === 'CharacterClass' ? element.elements : [];
  const own = listed.map(({ raw }) => raw.replace(/^\\/, '').charAt(0));
  return [...USUAL_CHARACTERS, ...own].find((character) => members.test(character)) ?? '_';
}
