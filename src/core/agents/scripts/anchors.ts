// The folders from which hooks and scripts name files. Each spelling is replaced by a made-up
// absolute path, so that the shell's own variables and `cd` can be followed from there.

export const PROJECT = '/@p';
export const HOME = '/@h';
export const PLUGIN = '/@r';
/** The script's own folder. Most lie two folders down, and climb to the project from there. */
export const HERE = `${PROJECT}/@/@`;

const PROJECT_NAMES = String.raw`(?:CLAUDE|GEMINI|CURSOR|CODEX|COPILOT)_PROJECT_DIR|workspace(?:Folder|Root|Path)`;
const PLUGIN_NAMES = String.raw`(?:[A-Z]+_)?PLUGIN_ROOT|extensionPath`;

/** In any shell's spelling, and with a default. */
const variable = (names: string): string =>
  String.raw`\$\{(?:env:)?(?:${names})(?::?[-?=](?:[^{}\n]|\{[^{}\n]*\})*)?\}|\$(?:env:)?(?:${names})\b|%(?:${names})%`;

const GIT_TOP = String.raw`\$\(git (?:-C \S+ )?rev-parse --show-toplevel(?:[^()\n]|\([^()\n]*\))*\)`;
const OWN_PATH = String.raw`"?(?:\$0|\$\{0\}|\$\{?BASH_SOURCE(?:\[0\])?(?::-\$0)?\}?)"?`;
const OWN_FOLDER = String.raw`\$\(dirname (?:-- )?(?:${OWN_PATH}|"?\$\((?:readlink -f|realpath) ${OWN_PATH}\)"?)\)|\$\{(?:0|BASH_SOURCE(?:\[0\])?)%/\*\}|\$PSScriptRoot|\$\{?CLAUDE_SKILL_DIR\}?`;

const SPELLINGS = [
  [`${variable(PROJECT_NAMES)}|${GIT_TOP}`, PROJECT],
  [variable(PLUGIN_NAMES), PLUGIN],
  [variable('HOME|USERPROFILE'), HOME],
  [OWN_FOLDER, HERE],
] as const;

/** `$(cd FOLDER && pwd)`, by which scripts make a folder absolute. Captures the folder. */
const MADE_ABSOLUTE =
  /\$\( ?cd (?:-[-P] )*"?((?:\/@|\$\{?\w+\}?)[\w@./]*)"?([\w./]*)[^()\n]*?(?:&&|;) ?pwd(?: -P)? ?\)/g;

/** Slashes fill each gap, so that every offset stays as it is. */
export function anchored(text: string): string {
  let result = text;
  for (const [spelling, anchor] of SPELLINGS) {
    result = result.replace(new RegExp(spelling, 'g'), (found) => anchor.padEnd(found.length, '/'));
  }
  return result.replace(MADE_ABSOLUTE, (found, folder: string, rest: string) =>
    (folder + rest).padEnd(found.length, '/'),
  );
}
