// The commands that are better served by one rule and a few guards than by a list of their uses.
import type { Exception, Pattern } from '../model/writer.ts';

const EXCEPTIONS: readonly Exception[] = [
  {
    words: ['git', 'push'],
    flags: ['--force', '--m', '--de', '--pru', '-f', '-d'],
    // Whatever follows two joined letters may be an `f`, and `-u` and `-q` alone are everyday.
    joined: ['-uf', '-ud', '-uq', '-uv', '-qf', '-qd', '-qu', '-qv', '-v'],
    operandMarks: ['+', ':', 'heroku', 'dokku'],
  },
  { words: ['git', 'branch'], flags: ['--force', '-f', '-D', '-M', '-C'], joined: ['-df'] },
  { words: ['git', 'switch'], flags: ['--force', '--di', '-f', '-C'], joined: ['-qf'] },
  { words: ['git', 'tag'], flags: ['--force', '--de', '-f', '-d'], joined: ['-af'] },
  { words: ['git', 'rebase'], flags: ['--ex', '-x'], joined: ['-ix'] },
  { words: ['git', 'reset'], flags: ['--h', '--me'] },
  { words: ['git', 'rm'], flags: ['--f', '-f', '-r'], joined: ['-qf'] },
  { words: ['git', 'stash'], subcommands: ['drop', 'clear'] },
  { words: ['docker', 'build'], flags: ['--push', '--output', '-o'] },
  {
    words: ['gh', 'api'],
    flags: ['--method', '--field', '--raw-field', '--input', '-X', '-f', '-F'],
  },
];

export function exceptionFor(pattern: Pattern): Exception | undefined {
  if (pattern.kind !== 'shell' || pattern.then === 'nothing') return undefined;
  return EXCEPTIONS.find(({ words }) =>
    words.every((word, index) => pattern.words[index] === word),
  );
}
