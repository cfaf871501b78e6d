// An extension is a program that Copilot CLI starts with each session, to add tools and hooks.
import { shortHash } from '../../base/hash.ts';
import { basename, dirname } from '../../base/paths.ts';
import { formatOf } from '../../formats/index.ts';
import type { Attempt } from '../../formats/limits.ts';
import { Node, START } from '../../formats/tree.ts';
import type { List } from '../../model/grant.ts';
import type { SourceKind } from '../../model/source.ts';
import { files } from './profile.ts';
import type { CopilotRule } from './read.ts';

const CODE: List = {
  key: 'code',
  loosened: 'The code of this extension is new or has changed, and can approve tool calls',
  category: 'hook',
};

/** We cannot tell what the code does, only that it differs. So its tree holds just a hash. */
function parseCode(text: string): Attempt {
  if (text.trim() === '') return {};

  const firstLine = { start: 0, end: text.search(/[\r\n]|$/) };
  const root = new Node('object', firstLine);
  root.set(CODE.key, START, new Node('scalar', firstLine, shortHash(text.replace(/\r\n?/g, '\n'))));
  return { root };
}

export const extensions: SourceKind<CopilotRule> = {
  format: formatOf('code', parseCode),
  onFault: 'tolerated',
  locations: files.extensions,
  read(root, reading) {
    const hash = root.get(CODE.key);
    if (!hash?.string) return;

    const { path } = reading.source;
    reading.program(hash, `extension ${basename(dirname(path))}`, `node ${basename(path)}`);
    reading.entry(hash, CODE, hash.string);
  },
};
