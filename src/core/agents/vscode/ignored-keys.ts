// Keys in settings.json that look right, and that VS Code ignores.
import { nearest } from '../../base/wording.ts';
import type { Node } from '../../formats/tree.ts';
import { TABLE_SETTINGS } from './auto-approve.ts';
import type { DottedKeys } from './dotted-keys.ts';
import type { VscodeReading } from './settings.ts';
import { ELIGIBLE, GLOBAL, LEGACY_GLOBAL, REPLIES, SWITCHES, TERMINAL } from './switches.ts';

const RETIRED = [
  'chat.agent.terminal.allowList',
  'github.copilot.chat.agent.terminal.allowList',
  'chat.agent.terminal.denyList',
  'github.copilot.chat.agent.terminal.denyList',
];
const KNOWN = [
  ...TABLE_SETTINGS.map(({ name }) => name),
  ...[GLOBAL, LEGACY_GLOBAL, REPLIES, ...SWITCHES].map(({ key }) => key),
  ELIGIBLE,
  ...RETIRED,
];

export function reportIgnoredKeys(root: Node, settings: DottedKeys, reading: VscodeReading): void {
  for (const node of RETIRED.flatMap((key) => settings.find(key))) {
    reading.ignoredKey(
      node,
      'VS Code no longer reads this setting',
      `move the entries to ${TERMINAL}.autoApprove`,
    );
  }
  for (const top of root.children) {
    reportNested(top, reading);
    reportMisspelt(top, reading);
  }
}

function reportNested({ key: section = '', children }: Node, reading: VscodeReading): void {
  const safer = 'write the whole key at the top level';

  const isLanguage = section.startsWith('[');
  if (isLanguage) {
    const inner = children.find(({ key = '' }) => KNOWN.includes(key));
    if (inner) reading.ignoredKey(inner, 'this setting cannot be set for one language', safer);
    return;
  }

  const dotted = children.find(
    ({ key = '' }) => key.includes('.') && KNOWN.includes(`${section}.${key}`),
  );
  if (dotted) {
    reading.ignoredKey(dotted, 'only keys at the top level are split at their dots', safer);
  }
}

function reportMisspelt(top: Node, reading: VscodeReading): void {
  const { key = '' } = top;
  if (!key.startsWith('chat.') || KNOWN.includes(key)) return;
  const meant = nearest(key, KNOWN, 2);
  if (meant) {
    reading.ignoredKey(
      top,
      'VS Code does not know this setting, and ignores it',
      `spell it ${meant}`,
    );
  }
}
