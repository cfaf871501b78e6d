// The script files that a command line or a script starts.
import { isAbsolute } from '../../base/paths.ts';
import { type Invocation, invocationsOf } from '../../shell/invocations.ts';
import { HERE, HOME, PLUGIN, PROJECT, anchored } from './anchors.ts';
import { type Language, languageOfFile, languageRunBy } from './languages.ts';

export interface Started {
  /** Relative to its anchor. With none, it is absolute or starts with `~`. */
  path: string;
  anchor?: 'project' | 'plugin' | 'file';
  /** Absent where only the file's first line tells. */
  language?: Language;
}

const ANCHORS = [
  [HERE, 'file'],
  [PROJECT, 'project'],
  [PLUGIN, 'plugin'],
] as const;

/** Installed programs, and the gate itself. */
const NOT_A_SCRIPT =
  /^\/(usr|bin|sbin|opt|etc|nix|snap|dev|proc|tmp|var\/tmp|Applications|System|Library|home\/linuxbrew)\/|(^|\/)(node_modules|\.?venv|vendor\/bin|\.grantwatch|\.(local|cargo|bun|deno|nvm|pyenv|volta|asdf))\/|(^|\/)\.env(\.|$)/;
/** The shell fills something in, or it is no path at all. */
const NO_PLAIN_PATH = /[$`*?{}<>|;\n]|:\/\/|^-/;
/** The flags after which an interpreter is given code, or only checks it. */
const RUNS_NO_FILE = /^(-[cempn]|-l?c|--(eval|print|check)|-command)$/i;
/** With these the command runs on another machine, among other files. */
const ELSEWHERE = /^(ssh|docker|podman|docker-compose|kubectl|oc)$/;
const WINDOWS_PATH = /(?<=[\w."}%])\\(?=[\w.])/g;

export function startedBy(code: string): Started[] {
  const line = anchored(code).replace(WINDOWS_PATH, '/');
  return invocationsOf(line).list.flatMap((invocation) => {
    const script = scriptOf(invocation);
    const place = script && placeOf(script.word, invocation.folders);
    return place ? { ...place, language: script.language } : [];
  });
}

function scriptOf(invocation: Invocation): { word: string; language?: Language } | undefined {
  const { program, name, words, wrapper, wraps } = invocation;
  if (wraps || ELSEWHERE.test(wrapper?.program ?? '')) return undefined;

  const language = languageRunBy(program);
  if (language === undefined) {
    const byName = languageOfFile(name.value);
    const isFile = name.value.includes('/') || (byName !== undefined && wrapper !== undefined);
    return isFile ? { word: name.value, language: byName } : undefined;
  }

  const at = words.findIndex((word) => word.includes('/') || languageOfFile(word));
  const word = words[at];
  if (word === undefined || words.slice(0, at).some((each) => RUNS_NO_FILE.test(each))) {
    return undefined;
  }
  return { word, language };
}

function placeOf(word: string, folders: readonly string[]): Omit<Started, 'language'> | undefined {
  const steps = [PROJECT, ...folders, word].map((step) => step.replace(HOME, '~'));
  const first = steps.findLastIndex((step) => isAbsolute(step) || step.startsWith('~'));
  const path = steps.slice(first).join('/').replace(/\/+/g, '/');
  if (NO_PLAIN_PATH.test(path) || NO_PLAIN_PATH.test(word) || NOT_A_SCRIPT.test(path)) {
    return undefined;
  }

  const [start, anchor] = ANCHORS.find(([each]) => path.startsWith(`${each}/`)) ?? [''];
  return anchor ? { path: `.${path.slice(start.length)}`, anchor } : { path };
}

const PYTHON_IMPORT = /^[ \t]*(?:from \.?([\w.]+) import|import ([\w.]+))/gm;
const JAVASCRIPT_IMPORT = /\b(?:from|import|require)\s*\(?\s*["'](\.\.?\/[\w./-]+)["']/g;

/** The files beside a script that it may import. Most are not there, being libraries. */
export function importedBy(code: string, language: Language): Started[] {
  const beside = (path: string): Started => ({ path, anchor: 'file', language });
  if (language === 'python') {
    return [...code.matchAll(PYTHON_IMPORT)].map(([, from, plain = '']) =>
      beside(`${(from ?? plain).replaceAll('.', '/')}.py`),
    );
  }
  if (language !== 'javascript') return [];
  return [...code.matchAll(JAVASCRIPT_IMPORT)]
    .flatMap(([, path = '']) => spellingsOfModule(path))
    .map(beside);
}

/** TypeScript names a `.ts` file by `.js`, or by no extension. */
function spellingsOfModule(path: string): string[] {
  if (/\.\w+$/.test(path) && !languageOfFile(path)) return [];
  if (path.endsWith('.js')) return [path, path.replace(/js$/, 'ts')];
  return languageOfFile(path) ? [path] : [`${path}.js`, `${path}.ts`];
}
