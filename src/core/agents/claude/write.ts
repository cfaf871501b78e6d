import { isAbsolute } from '../../base/paths.ts';
import type { RuleGrant } from '../../model/grant.ts';
import type { Exception, Pattern, RuleWriter } from '../../model/writer.ts';

const RULE_LISTS = ['permissions.allow', 'allowed-tools'];
const ENDINGS = { nothing: '', arguments: ' *', anything: '*' };

export const writer: RuleWriter = {
  hasLiteralTargets: true,
  allows(patterns, replaced) {
    const rules = patterns.map((pattern) => ruleFor(pattern, replaced));
    if (RULE_LISTS.includes(replaced.key)) return rules.map((value) => ({ value }));
    return rules.map((value) => ({ keys: ['permissions', 'allow'], appends: true, value }));
  },

  guards(exception, replaced) {
    // A skill's front matter has no list of guards.
    if (replaced.key !== 'permissions.allow') return [];
    return commandsOf(exception).map((command) => ({
      keys: ['permissions', 'ask'],
      appends: true,
      value: `${shellOf(replaced)}(${command})`,
    }));
  },
};

const shellOf = ({ powerShell }: RuleGrant): string => (powerShell ? 'PowerShell' : 'Bash');

function ruleFor(pattern: Pattern, replaced: RuleGrant): string {
  switch (pattern.kind) {
    case 'shell':
      return `${shellOf(replaced)}(${pattern.words.join(' ')}${ENDINGS[pattern.then]})`;
    case 'read':
      return `Read(${globOf(pattern.folder)})`;
    case 'edit':
      return `Edit(${globOf(pattern.folder)})`;
    case 'fetch':
      return `WebFetch(domain:${pattern.host})`;
    case 'mcp':
      return `mcp__${pattern.server}__${pattern.tool}`;
  }
}

/** One leading slash would mean the project. */
function globOf(folder: string): string {
  if (folder === '.') return '**';
  return isAbsolute(folder) ? `/${folder}/**` : `${folder}/**`;
}

/** `*` spans spaces too, so `git push* -f*` finds the flag right after `push` or anywhere later. */
function commandsOf(exception: Exception): string[] {
  const { flags = [], joined = [], operandMarks = [], subcommands = [] } = exception;
  const stem = exception.words.join(' ');
  return [
    ...subcommands.map((subcommand) => `${stem} ${subcommand} *`),
    ...[...flags, ...joined].map((flag) => `${stem}* ${flag}*`),
    // A rule that ends in `:*` would be read as the older spelling of a prefix.
    ...operandMarks.map((mark) => (mark === ':' ? `${stem}* :**` : `${stem}* ${mark}*`)),
  ];
}
