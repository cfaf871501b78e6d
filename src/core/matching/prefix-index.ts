import { append } from '../base/collections.ts';

interface Entry<T> {
  order: number;
  item: T;
}

/** How many characters pick the prefixes that are tried on a text. */
const HEAD = 4;

/** Finds the rules whose literal prefix starts a text, as quickly among many as among few. */
export class PrefixIndex<T> {
  private readonly byPrefix = new Map<string, Entry<T>[]>();
  /** Of the prefixes that are shorter than a head. */
  private readonly shortLengths = new Set<number>();
  private readonly lengthsByHead = new Map<string, Set<number>>();
  private added = 0;

  add(prefix: string, item: T): void {
    append(this.byPrefix, prefix, { order: this.added++, item });
    if (prefix.length < HEAD) {
      this.shortLengths.add(prefix.length);
    } else {
      const head = prefix.slice(0, HEAD);
      const lengths = this.lengthsByHead.get(head) ?? new Set();
      this.lengthsByHead.set(head, lengths.add(prefix.length));
    }
  }

  get isEmpty(): boolean {
    return this.added === 0;
  }

  /** In the order in which they were added. */
  find(text: string): T[] {
    if (this.isEmpty) return [];
    const found: Entry<T>[] = [];
    this.collect(text, this.shortLengths, found);
    const lengths = this.lengthsByHead.get(text.slice(0, HEAD));
    if (lengths) this.collect(text, lengths, found);

    if (found.length > 1) found.sort((a, b) => a.order - b.order);
    return found.map(({ item }) => item);
  }

  private collect(text: string, lengths: ReadonlySet<number>, found: Entry<T>[]): void {
    for (const length of lengths) {
      if (length > text.length) continue;
      const entries = this.byPrefix.get(text.slice(0, length));
      if (!entries) continue;
      for (const entry of entries) found.push(entry);
    }
  }
}
