// The setting that says where VS Code looks for hooks.
import { isAbsolute } from '../../base/paths.ts';
import { jsonc } from '../../formats/index.ts';
import type { Node } from '../../formats/tree.ts';
import type { List } from '../../model/grant.ts';
import { type Include, type SourceKind, inProject } from '../../model/source.ts';
import { readHooks } from '../hooks.ts';
import { DottedKeys } from './dotted-keys.ts';
import { HOOK_FILES } from './hook.ts';
import type { VscodeReading, VscodeRule } from './settings.ts';

/** The places that it loads unless told otherwise. */
const USUAL = ['.github/hooks', '~/.copilot/hooks'];
/** `chat.useClaudeHooks` decides on these. */
const CLAUDES = /^(~\/)?\.claude\/settings(\.local)?\.json$/;
/** The places from which it can load the gate, and the files in them. */
const PLACE_OF_GATE = /\.(github|copilot)[\\/]+hooks($|[\\/])|\.claude[\\/]+settings/i;

const ADDED: List = { key: HOOK_FILES, loosened: 'The hooks in this place run', category: 'hook' };
const DROPPED: List = {
  key: `${HOOK_FILES} off`,
  loosened: 'The hooks in this place no longer run, so none of them can stop a call',
  risk: 'medium',
  category: 'hook',
};

const hookFile: SourceKind<VscodeRule> = {
  format: jsonc,
  onFault: 'dropped',
  locations: () => [],
  read: (root, reading) => readHooks(root.get('hooks'), reading),
};

export function readHookFiles(settings: DottedKeys, reading: VscodeReading): void {
  for (const node of settings.find(HOOK_FILES).flatMap(({ children }) => children)) {
    const path = node.key?.replace(/^\.\/|\/$/g, '') ?? '';
    if (USUAL.includes(path)) {
      if (node.value === false) reading.entry(node, DROPPED, path);
    } else if (node.value === true && !CLAUDES.test(path)) {
      reading.entry(node, ADDED, path);
      reading.source.includes.push(includeOf(path, reading));
    }
  }
}

/** A relative path in the user's settings is about whichever project is open. */
function includeOf(path: string, { source }: VscodeReading): Include {
  const isProjects = !inProject(source) && !isAbsolute(path) && !path.startsWith('~');
  const placement: Include['placement'] = isProjects ? { scope: 'project' } : undefined;
  return { path, kind: hookFile, inFolder: '*.json', placement };
}

/**
 * Whether a change may keep VS Code from loading the gate. A place that is no longer turned on may
 * be off in the user's settings.
 */
export function dropsPlaceOfGate(before: Node | undefined, after: Node | undefined): boolean {
  const old = placesOfGate(before);
  const now = placesOfGate(after);
  return (
    now.off.some((place) => !old.off.includes(place)) ||
    old.on.some((place) => !now.on.includes(place))
  );
}

function placesOfGate(root: Node | undefined): Record<'on' | 'off', string[]> {
  // A workspace file has its settings one level down.
  const holders = [root, root?.get('settings')].filter((holder) => holder !== undefined);
  const tables = holders.flatMap((holder) => new DottedKeys(holder).find(HOOK_FILES));
  // A value that is no table takes the place of all the usual ones.
  const places = tables.flatMap((table) =>
    table.kind === 'object'
      ? table.children.filter(({ key = '' }) => PLACE_OF_GATE.test(key))
      : table,
  );
  const isOn = (place: Node): boolean => place.value === true && !tables.includes(place);
  const nameOf = ({ key = '' }: Node): string => key;
  return {
    on: places.filter(isOn).map(nameOf),
    off: places.filter((place) => !isOn(place)).map(nameOf),
  };
}
