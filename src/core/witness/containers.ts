// Tells whether a script is written for a container, by the files that set one up.
import { wordList } from '../base/collections.ts';
import { below, contains, dirname, join } from '../base/paths.ts';
import type { Context } from '../model/agent.ts';
import type { Source } from '../model/source.ts';

interface Setup {
  /** Each is relative to a folder above the script, as the paths in it are taken to be. */
  files: string;
  /** Captures the text that names what goes into the container. */
  naming: RegExp;
}

const SETUPS: readonly Setup[] = [
  {
    files: 'Dockerfile Containerfile docker/Dockerfile .devcontainer/Dockerfile',
    // The last word is where it goes, and `--from` copies from another image.
    naming: /^[ \t]*(?:COPY|ADD)[ \t](?!.*--from=)(.*)[ \t]\S+[ \t]*$/gim,
  },
  {
    files: '.devcontainer/devcontainer.json .devcontainer.json',
    // `initializeCommand` runs on the host.
    naming:
      /^[ \t{]*"(?:onCreate|updateContent|postCreate|postStart|postAttach)Command"\s*:\s*("(?:\\.|[^"\\])*"|\[[^\]]*\]|\{[^}]*\})/gm,
  },
];

const SCRIPT = /\.(ba|z)?sh$/;
const JOINT = /\\\r?\n/g;
const WORD = /[\w./-]+/g;

/** The file that copies the script into a container or runs it there, by its name. */
export function containerFileFor({ path }: Source, context: Context): string | undefined {
  if (!SCRIPT.test(path)) return undefined;
  for (const folder of foldersAbove(path, context.repository)) {
    for (const { files, naming } of SETUPS) {
      const namesScript = (file: string): boolean =>
        wordsIn(context.file(join(folder, file)) ?? '', naming).some(
          (word) => join(folder, word) === path,
        );
      const file = wordList(files).find(namesScript);
      if (file) return below(context.repository, join(folder, file));
    }
  }
  return undefined;
}

function foldersAbove(path: string, top: string): string[] {
  const folder = dirname(path);
  return folder !== path && contains(top, folder) ? [folder, ...foldersAbove(folder, top)] : [];
}

const wordsIn = (text: string, naming: RegExp): string[] =>
  [...text.replace(JOINT, ' ').matchAll(naming)].flatMap(([, names]) => names?.match(WORD) ?? []);
