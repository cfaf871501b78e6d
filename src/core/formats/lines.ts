export interface Position {
  line: number;
  column: number;
}

/** Turns offsets into lines and columns, both counted from 1. */
export class Lines {
  private readonly starts = [0];
  private readonly lineEnd = /\r\n?|\n/g;
  private isWhole = false;

  constructor(private readonly text: string) {}

  at(offset: number): Position {
    const within = Math.min(offset, this.text.length);
    this.readUntil(within);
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
    this.readUntil(Infinity);
    return (this.starts[line - 1] ?? this.text.length) + column - 1;
  }

  /** A text can have megabytes, so it is read only as far as it is asked about. */
  private readUntil(offset: number): void {
    while (!this.isWhole && this.lineEnd.lastIndex <= offset) {
      if (this.lineEnd.test(this.text)) this.starts.push(this.lineEnd.lastIndex);
      else this.isWhole = true;
    }
  }
}
