// The setting that says where VS Code looks for hooks.
import { isAbsolute } from '../../base/paths.ts';
import { jsonc } from '../../formats/index.ts';
import type { List } from '../../model/grant.ts';
import { type Include, type SourceKind, inProject } from '../../model/source.ts';
import { readHooks } from '../hooks.ts';
import type { DottedKeys } from './dotted-keys.ts';
import { HOOK_FILES } from './hook.ts';
import type { VscodeReading, VscodeRule } from './settings.ts';

/** The places that it loads unless told otherwise. */
const USUAL = ['.github/hooks', '~/.copilot/hooks'];
/** `chat.useClaudeHooks` decides on these. */
const CLAUDES = /^(~\/)?\.claude\/settings(\.local)?\.json$/;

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
