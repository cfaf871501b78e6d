// Loads the inspection, which is a bundle of its own that most calls never need.
import type { Inspection } from './inspect.ts';

const INSPECTING_MS = 15_000;

export async function inspectionOf(folder: string): Promise<Inspection> {
  const bundle = await import('./inspect.ts');
  return new bundle.Inspection(folder);
}

export function inTime<T>(work: Promise<T>): Promise<T> {
  const tooLate = new Promise<never>((_, fail) => {
    setTimeout(() => fail(new Error('it took too long')), INSPECTING_MS).unref();
  });
  return Promise.race([work, tooLate]);
}
