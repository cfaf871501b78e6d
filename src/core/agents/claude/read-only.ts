// The commands that Claude Code runs with no rule, if their paths are in a working folder.
import { wordSet } from '../../base/collections.ts';
import type { Word } from '../../shell/parse.ts';

/** No argument makes these write or run anything, so a glob may stand among them. */
const ANY_ARGUMENTS = wordSet(`
    ls cat head tail wc stat du df diff cmp comm cut tr nl tac rev paste column od hexdump
    strings basename dirname realpath readlink cd echo test true false seq expr sleep which type
    id uname uptime free cal nproc groups locale fold expand unexpand fmt numfmt pr tsort md5sum
    sha1sum sha256sum`);
/** Claude Code checks each argument of these, and gives up at a `$`. */
const CHECKED = wordSet(
  'grep egrep fgrep rg fd fdfind sort tree file base64 date man help hostname ps pgrep lsof netstat ss tput git docker sed',
);
/** Commands that are read-only in just these forms. */
const WHOLE_LINE =
  /^(pwd|whoami|arch|history( \d+)?|ifconfig( \w+)?|ip addr|xargs|node (-v|--version)|python3? --version|claude (-h|--help)|uniq( -\S+)*)$/;
/** `xargs` with harmless options, and a program that only prints. */
const AFTER_XARGS = /^xargs( -[0rt]| -[nPL] \d+)* (echo|printf|wc|grep|head|tail)( |$)/;

/** Arguments that no wildcard rule allows. */
const RUNS_OR_WRITES = new Map([
  ['find', /^-(exec|execdir|ok|okdir|delete|fprint0?|fprintf|fls)$/],
  ['jq', /^(-f|--from-file|--rawfile|--slurpfile|-L)$|\bsystem\s*\(/],
  ['awk', /^-f$|\bsystem\s*\(|\|\s*("|getline)|"[^"]*\|[^"]*"/],
]);
/** Arguments with which an otherwise read-only program needs a rule. */
const NEEDS_RULE = new Map([
  ['fd', /^(-[xX]|--exec(-batch)?)$/],
  ['rg', /^(--pre|--hostname-bin|-z|--search-zip|--files)(=|$)/],
  ['sort', /^(-\w*o|-[kt].|--output|--compress-program)/],
  ['tree', /^-[oR]$/],
  ['file', /^-[Cf]$/],
  ['base64', /^(-o|--output)/],
  ['date', /^(-s|--set|\d{4,})/],
  ['hostname', /^[^-]/],
  ['man', /^-[PH]/],
  ['ps', /^[a-z]*e[a-z]*$/],
  ['ss', /^(-K|--kill)$/],
  ['printf', /^-v/],
  ['jq', /\benv\b|\$ENV/],
  ['git', /^--(output|ext-diff|textconv|exec-path|open-files-in-pager)\b|^-(O|[nU]\d)/],
]);

/** What follows `git` in a subcommand that only reads. */
const GIT_READS =
  /^(status|log|diff|show|blame|grep|describe|shortlog|rev-parse|rev-list|ls-files|ls-remote$|cat-file|merge-base|for-each-ref|reflog(?! (expire|delete))|stash (list|show)|worktree list|config --get|remote( -v| --verbose| show -n \w+)?$)( |$)/;
/** `branch` or `tag`, with only the options that list. */
const GIT_LISTINGS =
  /^(branch|tag)( (-[arvl]+|-n\d*|--(all|remotes|verbose|show-current|color|no-color|list)|--(sort|format)=\S+|--(no-)?(merged|contains|points-at)( [^-]\S*)?|(-l|--list) \S+))*$/;
/** Arguments of sed that print lines by number, as in `-n 1,5p file`. */
const SED_PRINTS = /^(-[Er] )?-n \d+(,\d+)?p(;\d+(,\d+)?p)*( [^-]\S*)*$/;
const DOCKER_READS = /^(ps|images|logs|inspect)( |$)/;
/** Read-only unless an argument is in one of the tables above, even with a `$`. */
const READS_UNLESS_LISTED = /^(find|jq|printf)$/;
/** One `s/a/b/`, with no flag that writes or runs. */
const SUBSTITUTION = /^s\/[^/;]*\/[^/;]*\/[gip\d]*$/;

const has = (table: ReadonlyMap<string, RegExp>, words: readonly Word[]): boolean => {
  const pattern = table.get(words[0]?.value ?? '');
  return pattern !== undefined && words.slice(1).some(({ value }) => pattern.test(value));
};

/** A glob could expand to one of find's actions, or to a program for awk. */
export const runsOrWrites = (words: readonly Word[]): boolean =>
  has(RUNS_OR_WRITES, words) ||
  (/^(find|awk)$/.test(words[0]?.value ?? '') && words.some(({ glob }) => glob));

/** The operands of a sed command whose script is one `s/a/b/`, or undefined for any other. */
function substitutedFiles(args: readonly string[], flags: RegExp): string[] | undefined {
  const [script = '', ...files] = args.filter((arg) => !flags.test(arg));
  return SUBSTITUTION.test(script) && !files.some((file) => file.startsWith('-'))
    ? files
    : undefined;
}

export function isReadOnly(words: readonly Word[]): boolean {
  const program = words[0]?.value ?? '';
  if (ANY_ARGUMENTS.has(program)) return true;

  const args = words.slice(1).map(({ value }) => value);
  const rest = args.join(' ');
  const line = `${program} ${rest}`.trimEnd();
  if (WHOLE_LINE.test(line) || AFTER_XARGS.test(line)) return true;
  if (runsOrWrites(words) || has(NEEDS_RULE, words)) return false;
  if (!program.endsWith('grep') && words.some(({ glob }) => glob)) return false;
  if (!CHECKED.has(program) || rest.includes('$')) return READS_UNLESS_LISTED.test(program);

  switch (program) {
    case 'git':
      return GIT_READS.test(rest) || GIT_LISTINGS.test(rest);
    case 'sed':
      return SED_PRINTS.test(rest) || substitutedFiles(args, /^-[Er]$/)?.length === 0;
    case 'docker':
      return DOCKER_READS.test(rest);
    default:
      return true;
  }
}

/** What the acceptEdits mode runs. */
export function isSimpleEdit(words: readonly Word[]): boolean {
  const [program = '', ...args] = words.map(({ value }) => value);
  return program === 'sed'
    ? substitutedFiles(args, /^-[Eri]$/) !== undefined
    : /^(mkdir|touch|rm|rmdir|cp)$/.test(program) && !args.includes('--help');
}
