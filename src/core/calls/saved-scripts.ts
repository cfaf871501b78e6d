// A script that a line saves to a file and then runs is as good as inline code.
import { basename } from '../base/paths.ts';
import { argumentUses } from '../shell/file-uses.ts';
import { type Invocation, invocationsOf } from '../shell/invocations.ts';
import { outputOf } from '../shell/payloads.ts';
import { SHELLS } from '../shell/programs.ts';
import { isInterpreter } from './code-writes.ts';

/** The line's invocations, and those of each such script. */
export function withSavedScripts(line: readonly Invocation[]): readonly Invocation[] {
  if (line.length < 2) return line;

  const saved = new Map<string, string>();
  return line.flatMap((invocation) => {
    const inside = saved.size > 0 ? runBy(invocation, saved) : [];
    const text = invocation.program === 'tee' ? invocation.input : outputOf(invocation);
    if (text !== undefined) {
      for (const path of outputFiles(invocation)) saved.set(basename(path), text);
    }
    return [invocation, ...inside];
  });
}

function outputFiles(invocation: Invocation): string[] {
  const redirected = invocation.redirects.flatMap(({ file }) => file?.value ?? []);
  const named = argumentUses(invocation.program, invocation).map(({ path }) => path);
  return [...redirected, ...named];
}

function runBy(invocation: Invocation, saved: ReadonlyMap<string, string>): Invocation[] {
  const { program, name, operands, folders } = invocation;
  const isShell = SHELLS.has(program) || program === 'source' || program === '.';
  const isByPath = !isShell && !isInterpreter(program);
  const text = saved.get(basename(isByPath ? name.value : (operands[0] ?? '')));
  if (text === undefined) return [];

  const interpreter = isByPath ? /^#!.*\b(python|node|ruby|perl)/.exec(text)?.[1] : program;
  if (interpreter !== undefined && !isShell) {
    return [{ ...invocation, program: interpreter, words: ['-'], operands: ['-'], input: text }];
  }
  return invocationsOf(text).list.map((inner) => ({
    ...inner,
    wrapper: inner.wrapper ?? invocation,
    folders: [...folders, ...inner.folders],
  }));
}
