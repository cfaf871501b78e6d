import { count } from '../base/wording.ts';

/** A part of a history that could not be read. It may hold calls, so it rules out "unused". */
export interface Gap {
  agent: string;
  path: string;
  /** The folder that its session was started in, if that much could be read. */
  start?: string;
  cause: 'unreadable' | 'compressed' | 'torn' | 'too-long' | 'unknown-format';
  /** How many lines were skipped. Absent if it is the whole file or folder. */
  lines?: number;
  /** The first of them. */
  line?: number;
  /** What the system said about an unreadable one. */
  detail?: string;
}

export function describeGap({ cause, lines = 1, detail }: Gap): string {
  const skipped = count(lines, 'line');
  switch (cause) {
    case 'unreadable':
      return `cannot be read: ${detail}`;
    case 'compressed':
      return 'is compressed';
    case 'torn':
      return `has ${skipped} that cannot be parsed`;
    case 'too-long':
      return `has ${skipped} too long to read`;
    case 'unknown-format':
      return `has ${skipped} of an unknown version or format`;
  }
}
