// The format of the apply_patch tool, which Codex and Copilot share.
import type { Write } from './call.ts';
import { gone, unseen } from './write-effects.ts';

/** The stars before `Add File:`, `Update File:` or `Delete File:`. */
const SECTION_START = /^[ \t]*\*\*\* (?=(?:Add|Update|Delete) File:)/m;
/** The line that ends the patch, and all that follows it. */
const PATCH_END = /\n[ \t]*\*\*\* End Patch[^]*$/;
const MOVE_TO = /^\s*\*\*\* Move to:(.*)/;
const HUNK_START = /^(?=@@)/m;
/** A hunk's two parts: the anchor after `@@`, if there is one, and the lines below it. */
const HUNK = /^(?:@@ ?(.*)\n?)?([^]*?)\n?$/;

interface Hunk {
  /** A line of the file that comes before the change, or empty. */
  anchor: string;
  before: string[];
  after: string[];
  isAtEndOfFile: boolean;
}

const linesOf = (text: string): string[] => text.replace(/\n$/, '').split('\n');

export function writesOfPatch(patch: string): Write[] {
  const [, ...sections] = patch.replaceAll('\r\n', '\n').split(SECTION_START);
  return sections.flatMap(writesOfSection);
}

function writesOfSection(section: string): Write[] {
  const [header = '', ...body] = linesOf(section.replace(PATCH_END, ''));
  const path = header.slice(header.indexOf(':') + 1).trim();
  if (header.startsWith('Delete')) return gone([path]);
  if (header.startsWith('Add')) return [{ path, apply: () => addedText(body) }];

  const movedTo = MOVE_TO.exec(body[0] ?? '')?.[1]?.trim();
  if (movedTo !== undefined) return [...gone([path]), ...unseen([movedTo])];
  return [{ path, apply: (old) => patched(old, hunksOf(body)) }];
}

function addedText(body: readonly string[]): string {
  return body.map((line) => `${line.slice(1)}\n`).join('');
}

function hunksOf(body: readonly string[]): Hunk[] {
  return body.join('\n').split(HUNK_START).map(parseHunk);
}

function parseHunk(text: string): Hunk {
  const [, anchor = '', changes = ''] = HUNK.exec(text) ?? [];
  const lines = changes === '' ? [] : changes.split('\n');
  const without = (mark: string): string[] =>
    lines.filter((line) => !line.startsWith(mark)).map((line) => line.slice(1));

  return {
    anchor,
    before: without('+'),
    after: without('-'),
    isAtEndOfFile: changes.includes('*** End of File'),
  };
}

/**
 * Agents also place a hunk loosely. We place it only where it fits exactly, and else call the
 * result unknown.
 */
function patched(old: string, hunks: readonly Hunk[]): string | undefined {
  const lines = linesOf(old.replaceAll('\r\n', '\n'));
  let from = 0;

  for (const { anchor, before, after, isAtEndOfFile } of hunks) {
    if (isAtEndOfFile) return undefined;

    if (anchor !== '') {
      const anchorAt = indexOfAnchor(lines, anchor, from);
      if (anchorAt < 0) return undefined;
      from = anchorAt + 1;
    }
    if (before.length === 0 && after.length === 0) continue;

    const at = before.length === 0 ? lines.length : indexOfRun(lines, before, from);
    if (at < 0) return undefined;
    lines.splice(at, before.length, ...after);
    from = at + after.length;
  }
  return `${lines.join('\n')}\n`;
}

function indexOfAnchor(lines: readonly string[], anchor: string, from: number): number {
  return lines.findIndex((line, index) => index >= from && line.trim() === anchor.trim());
}

function indexOfRun(lines: readonly string[], run: readonly string[], from: number): number {
  return lines.findIndex(
    (_, index) => index >= from && run.every((line, offset) => lines[index + offset] === line),
  );
}
