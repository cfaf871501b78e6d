// Finds on disk the files that a source names.
import type { Named } from '../core/agents/includes.ts';
import { below, join } from '../core/base/paths.ts';
import type { Found } from './discover.ts';
import { expand } from './expand.ts';
import { realPath } from './machine.ts';

/** Each once, but for those whose paths are `known`, to which it adds them. */
export function filesNamed(names: readonly Named[], root: string, known: Set<string>): Found[] {
  const files: Found[] = [];
  for (const { pattern, placement } of names) {
    for (const path of known.has(pattern) ? [] : expand(pattern)) {
      if (!known.has(path)) files.push({ ...placement, path, target: targetOf(path, root) });
      known.add(path);
    }
  }
  return files;
}

/** Where a project's file really is, if a link inside the project leads to it. */
function targetOf(path: string, root: string): string | undefined {
  const relative = below(root, path);
  if (relative === undefined) return undefined;
  const real = realPath(path);
  return real === join(realPath(root), relative) ? undefined : real;
}
