import type { Source } from '../model/source.ts';

/** The baseline of each path that differs from it: null for a new file. */
export type Baselines = ReadonlyMap<string, Source | null>;

/**
 * A file that only moved with its package, or was renamed in its folder, has not changed. It may
 * have been reformatted on the way.
 */
export function withoutMoves(
  sources: readonly Source[],
  baselines: Baselines | undefined,
  root: string,
): Baselines | undefined {
  const fresh = sources.filter(({ path }) => baselines?.get(path) === null);
  if (fresh.length === 0) return baselines;

  const paths = new Set(sources.map(({ path }) => path));
  const goneByContent = new Map<string, Source>();
  for (const old of baselines?.values() ?? []) {
    if (old && !paths.has(old.path)) goneByContent.set(contentOf(old), old);
  }

  const result = new Map(baselines);
  for (const source of fresh) {
    const old = goneByContent.get(contentOf(source));
    if (old && isMove(old, source, root)) {
      result.delete(old.path);
      result.delete(source.path);
    }
  }
  return result;
}

/** Equal for two files that grant the same in the same order. */
function contentOf({ text, grants, problems }: Source): string {
  if (grants.length === 0 || problems.length > 0) return text;
  return JSON.stringify(grants.map(({ identity, ignored }) => [identity, ignored]));
}

function isMove(old: Source, source: Source, root: string): boolean {
  if (old.kind !== source.kind || old.scope !== source.scope) return false;
  // A move to or from the root changes where the file applies.
  return old.folder === source.folder || (old.folder !== root && source.folder !== root);
}
