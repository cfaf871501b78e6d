export interface Position {
  line: number;
  column: number;
}

/** Turns offsets into lines and columns, both counted from 1. */
export class Lines {
  private readonly starts = [0];

  constructor(private readonly text: string) {
    const lineEnd = /\r\n?|\n/g;
    while (lineEnd.test(text)) this.starts.push(lineEnd.lastIndex);
  }

  at(offset: number): Position {
    const within = Math.min(offset, this.text.length);
    let low = 0;
    let high = this.starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((this.starts[middle] ?? 0) <= within) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: within - (this.starts[low] ?? 0) + 1 };
  }

  offsetOf({ line, column }: Position): number {
    return (this.starts[line - 1] ?? this.text.length) + column - 1;
  }
}
