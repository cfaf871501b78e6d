import type { Grant } from '../model/grant.ts';

/** Finds the old grants that a new one most likely stands in for: its neighbours in alphabetical order. */
export class Neighbours<T extends Grant> {
  private readonly sorted: T[];

  constructor(grants: readonly T[]) {
    this.sorted = [...grants].sort((a, b) => (a.text < b.text ? -1 : 1));
  }

  of({ text, source }: Grant): T[] {
    const stem = text.replace(/[:*)/].*$/s, '');
    let [low, high] = [0, this.sorted.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.sorted[middle]?.text ?? '') < stem) low = middle + 1;
      else high = middle;
    }
    const near =
      this.sorted.length <= 8
        ? this.sorted
        : [...this.sorted.slice(low, low + 3), ...this.sorted.slice(Math.max(0, low - 1), low)];
    return near.filter((other) => other.source.path === source.path);
  }
}
