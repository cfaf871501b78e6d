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
  const gone = new Map(
    [...(baselines?.values() ?? [])].flatMap((old) =>
      old && !paths.has(old.path) ? [[old.text, old]] : [],
    ),
  );
  const result = new Map(baselines);
  for (const source of fresh) {
    const old = gone.get(source.text);
    const isMove =
      old?.kind === source.kind &&
      old.scope === source.scope &&
      (old.folder === source.folder || ![old.folder, source.folder].includes(root));
    if (isMove) for (const { path } of [old, source]) result.delete(path);
  }
  return result;
}
