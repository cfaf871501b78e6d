// Where Grantwatch's own files are. They are sources like any other, so that drift covers them.
import { project, user } from '../../model/folders.ts';
import type { Profile } from '../../model/profile.ts';

export const CONFIG_PATH = '.grantwatch/config.json';

/** Ours, then chock's, which counts where ours is absent. */
export const ALLOWLIST_PATHS = [
  '.grantwatch/mcp-allowlist.json',
  '.chock/mcp-allowlist.json',
] as const;

export const ownFiles = {
  config: ({ home }) => [project(CONFIG_PATH), user(`${home}/${CONFIG_PATH}`)],
  allowlist: () => ALLOWLIST_PATHS.map((path) => project(path)),
} satisfies Profile['files'];
