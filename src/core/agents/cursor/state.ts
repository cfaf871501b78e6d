// The one row of Cursor's state.vscdb that is read. Its other rows hold the login, and the rest of
// this one can hold keys, so only the run mode and the lists are taken from it.
import { type Fields, isFields } from '../../calls/call.ts';
import type { Plain } from '../../formats/tree.ts';
import type { Excerpt } from '../../model/source.ts';
import { DATABASE_LISTS } from './read.ts';
import { AUTO_REVIEW, RUN_MODE } from './switches.ts';

const itemsOf = (list: unknown): unknown[] => (Array.isArray(list) ? list : []);

function runModeOf({ fullAutoRun, autoRun, smartModeAutoRun }: Fields): string {
  if (fullAutoRun === true) return 'run-everything';
  if (autoRun !== true) return 'ask-every-time';
  return smartModeAutoRun === true ? AUTO_REVIEW : 'allowlist';
}

function keep(value: unknown): Plain {
  const state = isFields(value) ? value.composerState : undefined;
  if (!isFields(state)) return {};

  const kept: Record<string, Plain> = {};
  const agentMode = itemsOf(state.modes4)
    .filter(isFields)
    .find(({ id }) => id === 'agent');
  if (agentMode) kept[RUN_MODE.key] = runModeOf(agentMode);
  for (const { key } of DATABASE_LISTS) {
    const entries = itemsOf(state[key]).filter((item) => typeof item === 'string');
    if (entries.length > 0) kept[key] = entries;
  }
  return kept;
}

export const excerpt: Excerpt = {
  row: 'src.vs.platform.reactivestorage.browser.reactiveStorageServiceImpl.persistentStorage.applicationUser',
  keep,
};
