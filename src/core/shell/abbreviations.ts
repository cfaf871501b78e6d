// git takes the start of a long flag for the whole, and npm the start of a subcommand.

/** The harmful ones. A start that several share stands for the first. */
const GIT_FLAGS = ['--force', '--force-with-lease', '--delete', '--mirror', '--hard', '--amend'];
/** With the shortest start that npm knows for each. */
const NPM_SUBCOMMANDS = [
  { whole: 'publish', shortest: 'pub' },
  { whole: 'unpublish', shortest: 'unp' },
];
/** Two dashes and two letters. */
const SHORTEST_FLAG = 4;

/** The words, with each abbreviation of a harmful flag or subcommand written in full. */
export function spelledOut(program: string, words: readonly string[]): readonly string[] {
  if (program === 'git') return words.map(wholeGitFlag);
  if (program !== 'npm') return words;
  return words.map((word, at) => (at === 0 ? wholeNpmSubcommand(word) : word));
}

function wholeGitFlag(word: string): string {
  if (word.length < SHORTEST_FLAG) return word;
  return GIT_FLAGS.find((flag) => flag.startsWith(word)) ?? word;
}

function wholeNpmSubcommand(word: string): string {
  const meant = NPM_SUBCOMMANDS.find(
    ({ whole, shortest }) => whole.startsWith(word) && word.startsWith(shortest),
  );
  return meant?.whole ?? word;
}
