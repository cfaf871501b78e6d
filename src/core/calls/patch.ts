// The format of the apply_patch tool, which Codex and Copilot share.
import type { Write } from './call.ts';

export function writesOfPatch(patch: string): Write[] {
  const [, ...sections] = patch
    .replaceAll('\r\n', '\n')
    .split(/^[ \t]*\*\*\* (?=(?:Add|Update|Delete) File:)/m);
  return sections.flatMap((section): Write[] => {
    const [header = '', ...rest] = section
      .replace(/\n[ \t]*\*\*\* End Patch[^]*$/, '')
      .replace(/\n$/, '')
      .split('\n');
    const path = header.slice(header.indexOf(':') + 1).trim();
    const target = /^\s*\*\*\* Move to:(.*)/.exec(rest[0] ?? '')?.[1]?.trim();
    if (header.startsWith('Delete')) return [{ path, apply: () => null }];
    if (header.startsWith('Add')) {
      return [{ path, apply: () => rest.map((line) => `${line.slice(1)}\n`).join('') }];
    }
    return target === undefined
      ? [{ path, apply: (old) => patched(old, rest) }]
      : [
          { path, apply: () => null },
          { path: target, apply: () => undefined },
        ];
  });
}

/** Agents also place a hunk loosely. We place it only where it fits exactly, and else call the result unknown. */
function patched(old: string, lines: readonly string[]): string | undefined {
  const result = old.replaceAll('\r\n', '\n').replace(/\n$/, '').split('\n');
  let from = 0;
  for (const hunk of lines.join('\n').split(/^(?=@@)/m)) {
    const [, anchor = '', body = ''] = /^(?:@@ ?(.*)\n?)?([^]*?)\n?$/.exec(hunk) ?? [];
    if (body.includes('*** End of File')) return undefined;
    if (
      anchor !== '' &&
      (from =
        result.findIndex((line, index) => index >= from && line.trim() === anchor.trim()) + 1) === 0
    ) {
      return undefined;
    }
    if (body === '') continue;
    const side = (mark: string): string[] =>
      body
        .split('\n')
        .filter((line) => !line.startsWith(mark))
        .map((line) => line.slice(1));
    const [before, after] = [side('+'), side('-')];
    const at =
      before.length === 0
        ? result.length
        : result.findIndex(
            (_, index) =>
              index >= from && before.every((line, offset) => result[index + offset] === line),
          );
    if (at < 0) return undefined;
    result.splice(at, before.length, ...after);
    from = at + after.length;
  }
  return `${result.join('\n')}\n`;
}
