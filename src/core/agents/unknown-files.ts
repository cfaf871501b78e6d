// Files in an agent's folder that we do not model, and that may grant or run something.
import { basename } from '../base/paths.ts';
import { type Format, formatOf } from '../formats/index.ts';
import { Node, START, type Span } from '../formats/tree.ts';
import { project } from '../model/folders.ts';
import type { Reading } from '../model/reading.ts';
import type { SourceKind } from '../model/source.ts';
import { isSuspect } from './unknown-keys.ts';

const hasText = (text: string): boolean => text.trim() !== '';

function noteFile<R>(root: Node, span: Span, detail: string, { source }: Reading<R>): void {
  source.blindSpots.push({ node: root, span, title: basename(source.path), detail });
}

/** Files that the agent is known to act on, in a language that we do not read. */
export const unparsedFiles = <R>(paths: readonly string[], detail: string): SourceKind<R> => ({
  format: formatOf('json', () => ({ root: new Node('object', START) })),
  onFault: 'tolerated',
  locations: () => paths.map((path) => project(path, true)),
  mentionsAgents: hasText,
  read: (root, reading) => noteFile(root, START, detail, reading),
});

/** Any other file at the paths, if a key at its top level looks as if it grants or runs. */
export const otherFiles = <R>(paths: readonly string[], format: Format): SourceKind<R> => ({
  // A fault in a file that no agent may load is nothing to report.
  format: formatOf(format.id, (text) => ({ root: format.parse(text).root })),
  onFault: 'tolerated',
  locations: () => paths.map((path) => project(path, true)),
  mentionsAgents: hasText,
  read(root, reading) {
    const suspect = [...root.members.values()].find((member) => isSuspect(member));
    if (!suspect) return;
    const detail = `Grantwatch does not know this file, and its key ${suspect.key} may grant or run something`;
    noteFile(root, suspect.keySpan ?? START, detail, reading);
  },
});
