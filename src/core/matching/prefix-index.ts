import { append } from '../base/collections.ts';

/** Finds the rules whose literal prefix starts a text, as quickly among many as among few. */
export class PrefixIndex<T> {
  private readonly byPrefix = new Map<string, { order: number; item: T }[]>();
  private readonly lengths = new Set<number>();
  private added = 0;

  add(prefix: string, item: T): void {
    append(this.byPrefix, prefix, { order: this.added++, item });
    this.lengths.add(prefix.length);
  }

  /** In the order in which they were added. */
  find(text: string): T[] {
    const found: { order: number; item: T }[] = [];
    for (const length of this.lengths) {
      if (length > text.length) continue;
      const entries = this.byPrefix.get(text.slice(0, length));
      if (!entries) continue;
      for (const entry of entries) found.push(entry);
    }
    return found.sort((a, b) => a.order - b.order).map(({ item }) => item);
  }
}
