import { type GuardRule, type Protector, type Use, exampleOf } from '../../model/protector.ts';
import type { Source } from '../../model/source.ts';
import { guardRegexes } from '../guard-regexes.ts';
import { TABLE_SETTINGS } from './auto-approve.ts';
import type { Table } from './keys.ts';
import { userFolders } from './profile.ts';

const PLAIN = { anything: '.*', end: '$', quote: `["']?` };

export const protector: Protector = {
  file: (scope, machine) =>
    `${scope === 'user' ? userFolders(machine)[0] : '.vscode'}/settings.json`,
  rules(uses, { source }) {
    const ofCommands = guardRegexes(uses, PLAIN).map(({ body, samples }) =>
      asking(source, 'terminal', `/^${body}/`, samples),
    );
    return [...ofCommands, ...uses.flatMap((use) => editRules(use, source))];
  },
  refuses: () => false,
  limit: ({ kind }) =>
    kind === 'read'
      ? 'it has no rule for reading a file in the workspace'
      : 'its rules compare text, and no list of them has every spelling',
};

function editRules(use: Use, source: Source): GuardRule[] {
  if (use.kind !== 'edit') return [];
  // A glob does not cover what is in a folder that it matches.
  return [asking(source, 'edit', `{${use.glob},${use.glob}/**}`, [exampleOf(use)])];
}

function asking(
  source: Source,
  table: Table,
  key: string,
  samples: GuardRule['samples'],
): GuardRule {
  return { keys: [...keysOfTable(source, table), key], value: false, verdict: 'ask', samples };
}

/** Where the file has the table already, since its name can be split in several ways. */
function keysOfTable({ grants }: Source, table: Table): readonly string[] {
  const name = TABLE_SETTINGS.find((each) => each.table === table && !each.legacy)?.name ?? '';
  const entry = grants.findLast(({ role, key }) => role === 'rule' && key === name);
  return entry?.node.parent?.path ?? [name];
}
