// The source that holds an agent's hooks, with and without ours.
import { existsSync } from 'node:fs';
import { shortHash } from '../../core/base/hash.ts';
import { join } from '../../core/base/paths.ts';
import type { Placement, Reach } from '../../core/calls/hook.ts';
import { edited } from '../../core/fixes/fix.ts';
import { withoutNodes } from '../../core/fixes/removal.ts';
import { applySplices, spliceBetween } from '../../core/fixes/splice.ts';
import type { Node } from '../../core/formats/tree.ts';
import { type Source, readSource } from '../../core/model/source.ts';
import { UserError } from '../../workspace/errors.ts';
import type { Project } from '../../workspace/project.ts';
import { readToChange } from '../../workspace/text-file.ts';
import type { Before } from './record.ts';

const ONLY_SPACING = /^[\s{}[\],]*$/;
/** An object with nothing in it, or just the version that Copilot asks for. */
const BARE = /^\s*\{\s*("version":\s*1\s*)?\}\s*$/;

export type Place = Pick<Project, 'root' | 'machine' | 'locations'>;

/** Empty if there is no such file. */
export function hookFile(place: Place, placement: Placement, reach: Reach): Source {
  const { root, machine, locations } = place;
  const path = join(root, placement.paths(machine)[reach]);
  const placed = locations.identify(root, path);
  if (!placed) throw new UserError(`${path} is no place for hooks.`);
  return readSource({ ...placed, text: '', ...readToChange(path) });
}

const nameOf = (node: Node): string => node.path.join('.');

/** The text without our hooks, and without the lists and tables that were made for them. */
export function withoutOurs(source: Source, before: Before | undefined): string {
  if (source.ownHooks.length === 0) return source.text;

  const gone = new Set<Node>(source.ownHooks);
  for (const { parent: list } of source.ownHooks) {
    for (const holder of [list, list?.parent]) {
      if (!holder || before?.holders.includes(nameOf(holder))) continue;
      if (holder.children.every((child) => gone.has(child))) gone.add(holder);
    }
  }
  const text = withoutNodes(source, gone);

  const spacing = before?.spacing;
  return spacing?.hash === shortHash(text) ? applySplices(text, [spacing]) : text;
}

/** What it takes to get from the `installed` text back to the source. */
export function beforeInstall(source: Source, installed: string): Before {
  const table = source.root?.get('hooks');
  const holders = table ? [table, ...table.children].map(nameOf) : [];
  const before: Before = { existed: existsSync(source.path), holders };
  if (!before.existed) return before;

  const stripped = withoutOurs(edited(source, installed), before);
  const splice = spliceBetween(stripped, source.text);
  if (stripped === source.text || !ONLY_SPACING.test(splice.text)) return before;
  return { ...before, spacing: { ...splice, hash: shortHash(stripped) } };
}

export const isBare = (text: string): boolean => BARE.test(text);

/**
 * Whether an install made the file, and nobody has added to it. With no record, only a file that
 * bears our name counts.
 */
export function isOnlyOurs(
  placement: Placement,
  source: Source,
  before: Before | undefined,
): boolean {
  const isMadeByUs = before ? !before.existed : placement.whollyOurs;
  return isMadeByUs && isBare(withoutOurs(source, before));
}
