/** Choices that depend on the seed alone (mulberry32). */
export class Random {
  constructor(seed) {
    this.state = seed;
  }

  next() {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 15), 1 | this.state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }

  chance(probability) {
    return this.next() < probability;
  }

  pick(items) {
    return items[Math.floor(this.next() * items.length)];
  }

  sample(items, count) {
    return items
      .map((item) => [this.next(), item])
      .sort(([a], [b]) => a - b)
      .slice(0, count)
      .map(([, item]) => item);
  }

  /** From none to `most` of the items. */
  some(items, most) {
    return this.sample(items, Math.floor(this.next() * (most + 1)));
  }
}
