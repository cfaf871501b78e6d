import type { RuleGrant } from '../../model/grant.ts';
import type { CommandPattern, Exception, Pattern, RuleWriter } from '../../model/writer.ts';
import { TABLE_SETTINGS } from './auto-approve.ts';
import type { Table } from './keys.ts';

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

const tableOf = ({ key }: RuleGrant): Table | undefined =>
  TABLE_SETTINGS.find(({ name }) => name === key)?.table;

export const writer: RuleWriter = {
  allows(patterns, replaced) {
    const table = tableOf(replaced);
    const keys = patterns.flatMap((pattern) => keyFor(pattern, table) ?? []);
    return keys.map((key) => ({ key, value: true }));
  },

  guards(exception, replaced) {
    const { parent } = replaced.node;
    if (tableOf(replaced) !== 'terminal' || !parent) return [];
    return [{ keys: [...parent.path, regexFor(exception)], value: false }];
  },
};

function keyFor(pattern: Pattern, table: Table | undefined): string | undefined {
  if (pattern.kind === 'shell' && table === 'terminal') return commandKey(pattern);
  if (pattern.kind === 'fetch' && table === 'url') return `https://${pattern.host}`;
  return undefined;
}

function commandKey({ words, then }: CommandPattern): string {
  const command = words.join(' ');
  if (then === 'nothing') return `/^${escaped(command)}$/`;
  // A plain key ends at a word's end, and so `test` covers `test:unit`. One that starts with a
  // slash could be read as a regex.
  const isPlain = /^[^/].*\w$/.test(command);
  return isPlain ? command : `/^${escaped(command)}(\\s|$)/`;
}

function regexFor(exception: Exception): string {
  const { words, flags = [], operandMarks = [], subcommands = [] } = exception;
  const stem = words.map(escaped).join('\\s+');
  if (subcommands.length > 0) return `/^${stem}\\s+(${subcommands.join('|')})\\b/`;

  const long = flags.filter((flag) => flag.startsWith('--'));
  const letters = flags.filter((flag) => !long.includes(flag)).map((flag) => flag.slice(1));
  const choices = [...long, ...operandMarks.map(escaped)];
  if (letters.length > 0) choices.push(`-[a-zA-Z]*[${letters.join('')}]`);
  return `/^${stem}\\b.*\\s["']?(${choices.join('|')})/`;
}
