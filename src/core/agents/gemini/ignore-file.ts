// `.geminiignore`: each line keeps files from being read, or, after a `!`, takes some back out.
// `decide` reads the file by itself, so the lines are here for drift.
import { formatOf } from '../../formats/index.ts';
import { parsePatterns } from '../../formats/patterns.ts';
import type { Node } from '../../formats/tree.ts';
import { gitignoreTest } from '../../matching/glob.ts';
import type { List } from '../../model/grant.ts';
import type { SourceKind } from '../../model/source.ts';
import { files } from './profile.ts';
import type { GeminiRule } from './ranking.ts';

const NAMES_SECRET = /secret|credential|password|\.(pem|key|p12|pfx|tfstate|tfvars)\b|id_rsa/i;

/** Whether one line hides what another did, taken as the name of a file or of a folder. */
function hidesTheSame({ string: line = '' }: Node, { string: old = '' }: Node): boolean {
  const sample = old.replace(/^\/+/, '').replace(/\/$/, '/file');
  const isPath = !/^\.{1,2}(\/|$)/.test(sample);
  const isAsDeep =
    old.slice(0, -1).includes('/') ||
    !line
      .slice(0, -1)
      .replace(/^\*\*\//, '')
      .includes('/');
  return isPath && isAsDeep && gitignoreTest(line, true).test(sample);
}

function rowFor(pattern: string): List {
  const risk = NAMES_SECRET.test(pattern) ? 'medium' : 'low';
  const loosened = 'Gemini CLI can read these files, unless .gitignore lists them too';
  return pattern.startsWith('!')
    ? { key: 'not ignored', loosened: 'Gemini CLI can read these files', risk, category: 'file' }
    : { key: 'ignored', guards: true, covers: hidesTheSame, loosened, risk, category: 'file' };
}

export const ignoreFile: SourceKind<GeminiRule> = {
  format: formatOf('patterns', parsePatterns),
  onFault: 'tolerated',
  locations: files.ignored,
  read(root, reading) {
    for (const line of root.get('patterns')?.strings ?? []) {
      reading.entry(line, rowFor(line.value), line.value);
    }
  },
};
