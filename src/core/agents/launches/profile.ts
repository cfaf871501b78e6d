// Where launches can stand. The hook reads this too, so it imports no parser.
import { wordList } from '../../base/collections.ts';
import { once } from '../../base/memo.ts';
import { basename, dirname } from '../../base/paths.ts';
import { matchesWildcard } from '../../matching/wildcard.ts';
import { folderFrom, project, user } from '../../model/folders.ts';
import type { Whereabouts } from '../../model/profile.ts';
import { profiles } from '../profiles.ts';

const PACKAGE = 'package.json';
const SCRIPTS = '*.sh *.bash *.zsh';
const MAKEFILES = 'Makefile GNUmakefile *.mk justfile';
/** Where scripts with no extension are looked for, from the top of the project. */
const SCRIPT_FOLDERS = 'bin/* script/* scripts/* tools/* .husky/* .githooks/*';
const START_UP_FILES = '.bashrc .bash_aliases .bash_profile .profile .zshrc .zprofile .zshenv';

const inProjects =
  (paths: string, folder = ''): Whereabouts =>
  () =>
    wordList(paths).map((path) => project(folder + path, true));

/** The first that matches a path counts. */
export const files = {
  workflows: inProjects('*.yml *.yaml', '.github/workflows/'),
  actions: inProjects('action.yml action.yaml', '.github/actions/**/'),
  devContainers: inProjects('.devcontainer/**/devcontainer.json .devcontainer.json'),
  containerScripts: inProjects(`${SCRIPTS} .bashrc .zshrc`, '.devcontainer/**/'),
  runnerScripts: inProjects('scripts/**/*.sh actions/**/*.sh workflows/**/*.sh', '.github/'),
  packages: inProjects(PACKAGE),
  scripts: inProjects(SCRIPTS),
  makefiles: inProjects(MAKEFILES),
  bareScripts: inProjects(SCRIPT_FOLDERS),
  bareRunnerScripts: inProjects('.github/scripts/*'),
  environments: (machine) => [
    project('.envrc', true),
    ...wordList(START_UP_FILES).map((name) => user(`${machine.home}/${name}`, true)),
    user(`${folderFrom(machine, 'XDG_CONFIG_HOME', '.config')}/fish/config.fish`, true),
  ],
} satisfies Record<string, Whereabouts>;

const unhiddenNames = once(() => wordList(`${PACKAGE} ${SCRIPTS} ${MAKEFILES}`.toLowerCase()));

/** For a path with no dot-name in it. */
export function mayHoldLaunch(path: string): boolean {
  const name = basename(path).toLowerCase();
  if (unhiddenNames().some((pattern) => matchesWildcard(pattern, name))) return true;
  const folder = basename(dirname(path)).toLowerCase();
  return !name.includes('.') && wordList(SCRIPT_FOLDERS).includes(`${folder}/*`);
}

const anyProgram = once(
  () => new RegExp(profiles.flatMap(({ programs }) => programs).join('|'), 'i'),
);

/** The names of their actions and variables hold those of the programs. */
export const namesAgent = (text: string): boolean => anyProgram().test(text);
