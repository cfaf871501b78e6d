// A script of a plugin or skill is named by a file above it, which no settings lead to.
import { existsSync } from 'node:fs';
import { readText } from '../../workspace/text-file.ts';

/** How far below the folder of a plugin or skill a script is looked for. */
const DEPTHS = [1, 2, 3, 4];
const NAMING_PARTS = ['hooks/hooks.json', 'hooks.json', '.claude-plugin/plugin.json', 'SKILL.md'];
/** The end of a path with no extension, or with that of a script. */
const MAY_BE_SCRIPT = /(\/[^./]+|\.((ba|z)?sh|py|[cm]?[jt]s))$/;

export function filesThatMayName(path: string): string[] {
  const segments = path.split('/');
  return DEPTHS.map((depth) => segments.slice(0, -depth).join('/'))
    .flatMap((folder) => NAMING_PARTS.map((part) => `${folder}/${part}`))
    .filter((file) => existsSync(file));
}

/** The cheap test, for a path outside the agents' folders. */
export function mayBePluginScript(path: string): boolean {
  if (!MAY_BE_SCRIPT.test(path)) return false;
  return filesThatMayName(path).some((file) => readText(file)?.text.includes('command'));
}
