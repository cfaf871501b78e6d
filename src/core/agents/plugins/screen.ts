// The cheap test that comes before any look for a manifest. The hook loads it: no parser here.
import { unique } from '../../base/collections.ts';
import { once } from '../../base/memo.ts';
import { below } from '../../base/paths.ts';
import { type Pieces, matchesPieces, piecesOf } from '../../matching/wildcard.ts';
import { layout as claude } from '../claude/plugin-layout.ts';
import { layout as codex } from '../codex/plugin-layout.ts';
import { layout as copilot } from '../copilot/plugin-layout.ts';
import { layout as gemini } from '../gemini/plugin-layout.ts';

const ENDING = /\.(json|md|mjs)$/;

const partPaths = once(() =>
  unique([claude, codex, copilot, gemini].flatMap(({ parts }) => Object.values(parts).flat())),
);
const patterns = once((): Pieces[] =>
  partPaths().map((path) => piecesOf(`*/${path.replace('**/', '')}`)),
);

/** Whether a folder, given from the top of its plugin, is one in which parts lie. */
export function startsPart(folder: string | undefined): boolean {
  const [top] = folder?.split('/') ?? [];
  return top !== undefined && partPaths().some((path) => path.startsWith(`${top}/`));
}

/** Whether the path could be a part of a plugin whose top is that folder. */
export function mayBePartOf(folder: string, path: string): boolean {
  const relative = below(folder, path) ?? '';
  return partPaths().includes(relative) || startsPart(relative);
}

/** Whether a file of this name could be one, in some folder. */
export const hasPluginEnding = (name: string): boolean => ENDING.test(name);

/** Whether the path would be a part of a plugin, given a manifest in the right folder above it. */
export function mayBePluginFile(path: string): boolean {
  if (!hasPluginEnding(path)) return false;
  return patterns().some((pattern) => matchesPieces(pattern, `/${path}`));
}
