// The flags by which Codex is given rights at its start.
import { toml } from '../../formats/index.ts';
import type { Node, Plain } from '../../formats/tree.ts';
import type { Launcher, Option } from '../../model/launch.ts';
import { folderTarget } from '../../model/targets.ts';
import { chooses, sets, turnsOn } from '../launch-options.ts';
import { action } from './action.ts';
import { type CodexReading, type CodexRule, readConfig } from './config.ts';
import { profile } from './profile.ts';
import { APPROVAL, SANDBOX } from './switches.ts';

function tableOf(text: string): Plain | undefined {
  const { root, fault } = toml.parse(text);
  return fault ? undefined : root?.plain();
}

/** `key=value`, where a value that is no TOML counts as a string. */
function override(written: string): Plain[] {
  const [, key, value = ''] = /^([^=]+)=(.*)$/s.exec(written) ?? [];
  if (key === undefined) return [written];
  return [tableOf(written) ?? tableOf(`${key}=${JSON.stringify(value)}`) ?? {}];
}

/** A flag that stands for a part of config.toml. */
const configures = (names: Option['names'], items: Option['items']): Option<CodexRule> => ({
  names,
  takes: 'one',
  items,
  read: readConfig,
});

function readFolder(item: Node, reading: CodexReading): void {
  const path = item.string ?? '';
  reading.rule(item, 'allow', {
    key: '--add-dir',
    text: `--add-dir ${path}`,
    rule: { type: 'root', path },
    targets: [folderTarget('edit', path)],
  });
}

export const launcher: Launcher<CodexRule> = {
  programs: profile.programs,
  housekeeping:
    /^(apply|archive|completion|debug|delete|doctor|execpolicy|features|help|login|logout|mcp|plugin|sandbox|unarchive|update)$/,
  variables: [],
  actions: [action],
  flags: [
    configures(['--config', '-c'], override),
    configures(['--disable'], (name) => [{ features: { [name]: false } }]),
    { names: ['--add-dir'], takes: 'one', read: readFolder },
    turnsOn(['--approve-for-me'], 'A model, not a person, approves leaving the sandbox', 'medium'),
    turnsOn(['--dangerously-bypass-hook-trust'], 'Hooks run that nobody has trusted', 'medium'),
    turnsOn(['--trust'], "Codex obeys this project's own config, rules and hooks from now on"),
    turnsOn(['--ignore-rules'], 'No rules file is loaded, so none can refuse a command'),
    turnsOn(['--ignore-user-config'], "The user's config is not loaded, nor its guards"),
    sets(['--full-auto'], SANDBOX, 'workspace-write'),
    chooses(['--ask-for-approval', '-a'], APPROVAL),
    chooses(['--sandbox', '-s'], SANDBOX),
    sets(['--dangerously-bypass-approvals-and-sandbox'], SANDBOX, 'danger-full-access'),
    sets(['--yolo'], SANDBOX, 'danger-full-access'),
  ],
};
