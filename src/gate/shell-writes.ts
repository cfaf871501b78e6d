// The files that a command line changes, with their new text where the line itself shows it.
import type { Place } from '../core/paths.ts';
import { hasFlag } from '../core/shell/arguments.ts';
import { fileUses, locate } from '../core/shell/file-uses.ts';
import type { Invocation } from '../core/shell/invocations.ts';
import { writes } from '../core/shell/parse.ts';
import type { Write } from './call.ts';
import { writesOfPatch } from './patch.ts';

const INTERPRETERS = /^(python|py|node|deno|bun|ruby|perl|php)$/;
const WRITING_CODE = /write|dump|unlink|remove|rename|replace|copy|truncate|chmod|\brm|open\([^)]*,\s*\\?["'][wax+]/i;

export function writesOf(invocation: Invocation, place: Place): Write[] {
  const { program, operands, words, input, redirects } = invocation;
  const unseen = (paths: readonly string[]): Write[] => paths.map((path) => ({ path: locate(path, invocation, place), apply: () => undefined }));
  const output = outputOf(invocation);
  const appends = redirects.some(({ operator }) => operator.endsWith('>>')) || (program === 'tee' && hasFlag(invocation, '-a', '--append'));
  const isSeen = output !== undefined && (program === 'tee' || redirects.filter(writes).length === 1);
  const named = fileUses(invocation, place).filter(({ use }) => use !== 'read' && (program !== 'mkdir' || redirects.length > 0))
    .map(({ path, use }): Write => ({ path, apply: (old) => (use === 'delete' ? null : isSeen ? `${appends ? old : ''}${output}\n` : undefined) }));
  const code = INTERPRETERS.test(program) ? `${words.join(' ')} ${input ?? ''}` : '';
  return [
    ...named,
    ...unseen(/^(chmod|chown|chattr|setfacl|patch)$/.test(program) ? operands : []),
    ...unseen(program === 'git' && /^(checkout|restore|rm|mv|clean)$/.test(operands[0] ?? '') && !hasFlag(invocation, '--staged', '--cached', '-n') ? operands.slice(1).filter((path) => path !== '.') : []),
    ...unseen(program === 'find' && words.some((word) => /^-(delete|exec|execdir)$/.test(word)) ? operands.slice(0, 1).filter((path) => path !== '.') : []),
    ...unseen(WRITING_CODE.test(code) ? (code.match(/(?<=["'`])[~$\w./-]*\.\w[\w./-]*(?=\\?["'`])/g) ?? []) : []),
    ...(program === 'apply_patch' ? writesOfPatch(input ?? words.join(' ')).map((write) => ({ ...write, path: locate(write.path, invocation, place) })) : []),
  ].map((write) => ({ ...write, byShell: true }));
}

/** What a command prints, if the shell adds nothing to it that we cannot see. */
function outputOf({ program, words, operands, input }: Invocation): string | undefined {
  const text = program === 'echo' && !words[0]?.startsWith('-') ? words.join(' ')
    : program === 'printf' && (words.length === 1 ? !words[0]?.includes('%') : words.length === 2 && /^%s(\\n)?$/.test(words[0] ?? '')) ? words.at(-1)?.replaceAll('\\n', '\n')
    : program === 'tee' || (program === 'cat' && operands.length === 0) ? input : undefined;
  return text === undefined || /[$`\\]/.test(text) ? undefined : text;
}
