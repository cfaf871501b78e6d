import type { Grant } from '../model/grant.ts';

/** Among so few grants, each counts as a neighbour. */
const FEW = 8;

/** Finds the old grants that a new one most likely stands in for: those next to it when sorted. */
export class Neighbours<T extends Grant> {
  private readonly sorted: T[];

  constructor(grants: readonly T[]) {
    this.sorted = [...grants].sort((a, b) => (a.text < b.text ? -1 : 1));
  }

  of({ text, source }: Grant): T[] {
    const near = this.sorted.length <= FEW ? this.sorted : this.around(text);
    return near.filter((other) => other.source.path === source.path);
  }

  /** The three grants from where the text's literal start would stand, and the one before. */
  private around(text: string): T[] {
    const at = this.placeOf(text.replace(/[:*)/].*$/s, ''));
    return [...this.sorted.slice(at, at + 3), ...this.sorted.slice(Math.max(0, at - 1), at)];
  }

  private placeOf(stem: string): number {
    let low = 0;
    let high = this.sorted.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.sorted[middle]?.text ?? '') < stem) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
