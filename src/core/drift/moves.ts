import type { Source } from '../model/source.ts';

/** The baseline of each path that differs from it: null for a new file. */
export type Baselines = ReadonlyMap<string, Source | null>;

/** A file that only moved with its package, or was renamed in its folder, has not changed. */
export function withoutMoves(
  sources: readonly Source[],
  baselines: Baselines | undefined,
  root: string,
): Baselines | undefined {
  const fresh = sources.filter(({ path }) => baselines?.get(path) === null);
  if (fresh.length === 0) return baselines;

  const paths = new Set(sources.map(({ path }) => path));
  const goneByText = new Map<string, Source>();
  for (const old of baselines?.values() ?? []) {
    if (old && !paths.has(old.path)) goneByText.set(old.text, old);
  }

  const result = new Map(baselines);
  for (const source of fresh) {
    const old = goneByText.get(source.text);
    if (old && isMove(old, source, root)) {
      result.delete(old.path);
      result.delete(source.path);
    }
  }
  return result;
}

function isMove(old: Source, source: Source, root: string): boolean {
  if (old.kind !== source.kind || old.scope !== source.scope) return false;
  // A move to or from the root changes where the file applies.
  return old.folder === source.folder || (old.folder !== root && source.folder !== root);
}
