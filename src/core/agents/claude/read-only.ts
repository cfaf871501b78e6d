import { wordSet } from '../../collections.ts';

const PROGRAMS = wordSet(`ls cat head tail wc stat file du df tree find fd grep egrep fgrep rg diff cmp comm sort uniq cut tr nl tac rev paste column od hexdump strings
  base64 md5sum sha1sum sha256sum jq basename dirname realpath readlink cd pwd echo printf test [ true false seq expr sleep date which type man whoami id uname hostname
  uptime free ps pgrep lsof netstat ss cal nproc groups locale arch fold expand unexpand fmt numfmt pr tsort getconf`);

/** Arguments that make an otherwise read-only program write or run something. */
const UNSAFE: Record<string, RegExp> = {
  find: /^-(exec|execdir|ok|okdir|delete|fprint0?|fprintf|fls)$/,
  fd: /^(-[xX]|--exec(-batch)?)$/,
  rg: /^(--pre|--hostname-bin|-z|--search-zip)\b/,
  sort: /^(-\w*o|--output|--compress-program)/,
  tree: /^-o$/,
  base64: /^(-o|--output)/,
  date: /^(-s|--set|\d{4,})/,
  hostname: /^[^-]/,
  jq: /^(-f|--from-file|--rawfile|--slurpfile)$|\benv\b|\$ENV/,
  git: /^--(output|ext-diff|exec-path|open-files-in-pager)\b|^-O/,
};

const GIT_READS = /^(status|log|diff|show|blame|grep|describe|shortlog|rev-parse|rev-list|ls-files|ls-remote$|cat-file|merge-base|for-each-ref|reflog(?! (expire|delete))|stash (list|show)|worktree list|config --get|remote( -v| --verbose| show \w+)?$)( |$)/;
const GIT_LISTINGS = /^(branch|tag)( (-[arvl]+|-n\d*|--(all|remotes|verbose|show-current|color|no-color)|--(sort|format)=\S+|--(no-)?(merged|contains)( [^-]\S*)?|(-l|--list) \S+))*$/;

export const hasUnsafeArgument = ([program = '', ...args]: readonly string[]): boolean => Object.hasOwn(UNSAFE, program) && args.some((arg) => UNSAFE[program]?.test(arg));

/** Whether Claude Code runs this without a rule, provided that its paths are in a working folder. */
export function isReadOnly(words: readonly string[]): boolean {
  const [program = '', ...args] = words;
  const rest = args.join(' ');
  if (hasUnsafeArgument(words)) return false;
  if (program === 'git') return GIT_READS.test(rest) || GIT_LISTINGS.test(rest);
  if (program === 'sed') return /^(-[Er] )?-n (\d+|\$)(,(\d+|\$))?p(;\d+(,\d+)?p)*( [^-]\S*)*$/.test(rest) || (args.length <= 2 && /^(-[Er] )?s\/[^/;]*\/[^/;]*\/[gip\d]*$/.test(rest));
  if (program === 'docker') return /^(ps|images|logs|inspect)( |$)/.test(rest);
  if (program === 'uniq') return args.filter((arg) => !arg.startsWith('-')).length < 2;
  return PROGRAMS.has(program) || /^(node (-v|--version)|python3? --version)$/.test(`${program} ${rest}`);
}
