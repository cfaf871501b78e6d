// The source that holds an agent's hooks, with and without ours.
import { join } from '../../core/base/paths.ts';
import type { Placement, Reach } from '../../core/calls/hook.ts';
import { withoutNodes } from '../../core/fixes/removal.ts';
import type { Node } from '../../core/formats/tree.ts';
import { type Source, readSource } from '../../core/model/source.ts';
import { UserError } from '../../workspace/errors.ts';
import type { Project } from '../../workspace/project.ts';
import { readText } from '../../workspace/text-file.ts';

/** Empty if there is no such file. */
export function hookFile(project: Project, placement: Placement, reach: Reach): Source {
  const { root, machine, locations } = project;
  const path = join(root, placement.paths(machine)[reach]);
  const placed = locations.identify(root, path);
  if (!placed) throw new UserError(`${path} is no place for hooks.`);
  return readSource({ ...placed, text: '', ...readText(path) });
}

/** The text without our hooks, and without the lists and tables that only they filled. */
export function withoutOurs(source: Source): string {
  if (source.ownHooks.length === 0) return source.text;
  const gone = new Set<Node>(source.ownHooks);
  for (const { parent: list } of source.ownHooks) {
    for (const holder of [list, list?.parent]) {
      if (holder?.children.every((child) => gone.has(child))) gone.add(holder);
    }
  }
  return withoutNodes(source, gone);
}

/** A file stops being wholly ours once the user has put a hook of their own in it. */
export const isWhollyOurs = ({ whollyOurs }: Placement, { grants }: Source): boolean =>
  whollyOurs && !grants.some(({ role }) => role === 'program');
