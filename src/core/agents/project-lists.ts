// The files in which agents list the folders that they have worked in.
import { type Format, jsonc, toml } from '../formats/index.ts';
import type { Node } from '../formats/tree.ts';
import type { Machine } from '../model/source.ts';
import * as claude from './claude/profile.ts';
import * as codex from './codex/profile.ts';
import * as copilot from './copilot/profile.ts';
import * as gemini from './gemini/profile.ts';

export interface ProjectList {
  path: string;
  format: Format;
  /** The keys that lead to the list, or to the table whose keys are the folders. */
  keys: string[];
}

export function projectLists(machine: Machine): ProjectList[] {
  const inJson = (files: { path: string }[], ...keys: string[]): ProjectList[] =>
    files.map(({ path }) => ({ path, format: jsonc, keys }));
  return [
    ...inJson(claude.files.state(machine), 'projects'),
    { path: `${codex.home(machine)}/config.toml`, format: toml, keys: ['projects'] },
    { path: `${gemini.home(machine)}/projects.json`, format: jsonc, keys: ['projects'] },
    { path: `${gemini.home(machine)}/trustedFolders.json`, format: jsonc, keys: [] },
    ...inJson(copilot.files.state(machine), 'trustedFolders'),
    ...inJson(copilot.files.approvals(machine), 'locations'),
  ];
}

export function foldersIn(root: Node | undefined, { keys }: ProjectList): string[] {
  const list = root?.get(...keys);
  return list ? [...list.members.keys(), ...list.strings.map(({ value }) => value)] : [];
}
