// The tokens of a JSON text, by VS Code's own scanner.
import { type JSONScanner, createScanner } from 'jsonc-parser';
import type { Scalar, Span } from './tree.ts';

/** By the scanner's numbers, which start at 1. */
const KINDS = [
  ...(['{', '}', '[', ']', ',', ':', 'null', 'true', 'false', 'string', 'number'] as const),
  ...(['comment', 'comment', 'space', 'space', 'unknown', 'end'] as const),
];
export type Kind = (typeof KINDS)[number];

const NOT_JSON = 'this is not valid JSON';

/** By the scanner's numbers, of which 0 is no error. */
const SLIPS = [
  undefined,
  'a comment is not closed',
  'a string is not closed',
  NOT_JSON,
  NOT_JSON,
  'a backslash in a string must be doubled',
  'a string holds a raw control character',
];

/** Hears of what is passed over. */
export interface Listener {
  onComment(): void;
  onSlip(cause: string): void;
}

export class Tokens {
  kind: Kind = 'space';
  private readonly scanner: JSONScanner;

  constructor(
    text: string,
    private readonly listener: Listener,
  ) {
    this.scanner = createScanner(text);
  }

  get start(): number {
    return this.scanner.getTokenOffset();
  }

  get span(): Span {
    return { start: this.start, end: this.scanner.getPosition() };
  }

  get string(): string {
    return this.scanner.getTokenValue();
  }

  /** Undefined if the token is no value by itself. */
  get scalar(): Scalar | undefined {
    switch (this.kind) {
      case 'string':
        return this.string;
      case 'number':
        return Number(this.string);
      case 'true':
      case 'false':
        return this.kind === 'true';
      case 'null':
        return null;
      default:
        return undefined;
    }
  }

  /** Moves to the next token that has a meaning. */
  next(): Kind {
    for (;;) {
      const kind = KINDS[this.scanner.scan() - 1] ?? 'unknown';
      const slip = SLIPS[this.scanner.getTokenError()];
      if (slip) this.listener.onSlip(slip);

      if (kind === 'comment') this.listener.onComment();
      else if (kind === 'unknown') this.listener.onSlip(NOT_JSON);
      else if (kind !== 'space') return (this.kind = kind);
    }
  }
}
