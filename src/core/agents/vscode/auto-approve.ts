// Reads the settings that map commands, URLs and files to true or false.
import type { Node } from '../../formats/tree.ts';
import type { Grant, List, Target } from '../../model/grant.ts';
import { shellTargets } from '../../model/targets.ts';
import type { DottedKeys } from './dotted-keys.ts';
import { type Table, usersKey } from './keys.ts';
import type { VscodeReading } from './settings.ts';
import { TERMINAL } from './switches.ts';

interface TableSetting {
  name: string;
  table: Table;
  /** An older name, whose entries win over those of the current one. */
  legacy: boolean;
}

export const TABLE_SETTINGS: readonly TableSetting[] = [
  { name: `${TERMINAL}.autoApprove`, table: 'terminal', legacy: false },
  { name: 'chat.agent.terminal.autoApprove', table: 'terminal', legacy: true },
  { name: 'chat.tools.urls.autoApprove', table: 'url', legacy: false },
  { name: 'chat.tools.edits.autoApprove', table: 'edit', legacy: false },
];

export const WHOLE_LINE = 'matchCommandLine';

const NO_REVIEW: List = {
  key: 'approveResponse',
  loosened: 'Pages from here reach the model without review',
  category: 'url',
};

/** What a value that is no rule does to weaker rules: all are wiped, or one is removed. */
const ERASURES = ['wiped', 'removed'] as const;
type Erasure = (typeof ERASURES)[number];

const markerKey = ({ name }: TableSetting, erasure: Erasure): string => `${name} ${erasure}`;

/** What the grant erases, if it is one of the markers that `readTables` leaves. */
export function erasureOf(grant: Grant): (TableSetting & { erasure: Erasure }) | undefined {
  if (grant.role !== 'marker') return undefined;
  for (const setting of TABLE_SETTINGS) {
    const erasure = ERASURES.find((each) => markerKey(setting, each) === grant.key);
    if (erasure) return { ...setting, erasure };
  }
  return undefined;
}

export function readTables(settings: DottedKeys, reading: VscodeReading): void {
  for (const setting of TABLE_SETTINGS) {
    for (const node of settings.find(setting.name)) {
      reading.duplicates(node);
      if (node.kind !== 'object') readWipe(setting, node, reading);
    }
    for (const [key, node] of settings.entries(setting.name)) {
      readEntry(setting, key, node, reading);
    }
  }
}

function readWipe(setting: TableSetting, node: Node, reading: VscodeReading): void {
  reading.marker(node, markerKey(setting, 'wiped'));
  const isMeant = node.value === null || node.value === false;
  if (isMeant) return;
  reading.slip(
    node.label,
    'low',
    setting.name,
    'this must be an object of rules; any other value approves nothing, and wipes the built-in rules too',
  );
}

function readEntry(setting: TableSetting, key: string, node: Node, reading: VscodeReading): void {
  const { name, table, legacy } = setting;
  const field = table === 'url' ? 'approveRequest' : 'approve';
  const approves = node.kind === 'object' ? node.get(field)?.value : node.value;
  if (node.get('approveResponse')?.value === true && approves !== true) {
    reading.entry(node, NO_REVIEW, key);
  }
  if (typeof approves !== 'boolean') {
    readRemoval(setting, key, node, reading);
    return;
  }

  const { match, targets } = usersKey(table, key);
  const wholeLine = node.get(WHOLE_LINE)?.value === true;
  const mayInherit = table === 'terminal' && node.kind === 'object' && !node.get(WHOLE_LINE);
  // This shows drift that a value has begun to take the field from a weaker file.
  if (mayInherit) reading.with({ owner: key }).marker(node, `${name} inherits`);

  const mayChain = approves && (wholeLine || mayInherit);
  reading.rule(node, approves ? 'allow' : 'ask', {
    key: name,
    text: key,
    identity: `${key} ${wholeLine}`,
    category: table === 'edit' ? 'file' : table,
    span: node.keySpan && node.kind === 'object' ? node.keySpan : node.extent,
    dead: match.dead,
    test: match.test.repeats > 1 ? match.test : undefined,
    inexact: match.inexact,
    targets: mayChain ? [...targets, ...targets.flatMap(chained)] : targets,
    rule: { type: 'key', table, key, match, wholeLine, legacy },
  });
}

/** A key that approves a whole line also approves what is chained to its command. */
function chained(target: Target): Target[] {
  if (target.kind !== 'shell' || target.pieces[0] === '') return [];
  // A command with made-up words may fail, and what follows a semicolon runs all the same.
  const operator = target.pieces.length > 1 ? '; ' : ' && ';
  return shellTargets([target.pieces.join('src') + operator, '']);
}

/** A value that is not true or false takes away the built-in or weaker rule with the same key. */
function readRemoval(setting: TableSetting, key: string, node: Node, reading: VscodeReading): void {
  reading.with({ owner: key, category: 'terminal' }).marker(node, markerKey(setting, 'removed'));
  if (node.value === null || setting.table === 'url') return;

  const wasMeantToGuard = node.value === 'false';
  reading.slip(
    node.label,
    wasMeantToGuard ? 'medium' : 'low',
    key,
    'the value must be true, false or { "approve": … }, so this is no rule by itself',
  );
}
