// Which of Grantwatch's own settings count in an audit.
import { type Config, configIn } from '../agents/grantwatch/config.ts';
import { configKind } from '../agents/grantwatch/index.ts';
import type { Context } from '../model/agent.ts';
import { type Source, inProject } from '../model/source.ts';
import type { AuditInput } from './input.ts';

export interface Configs {
  /** The user's file, together with their settings in the editor. */
  usersOwn: Config;
  /** The project's file as it is. */
  current: Config;
  /** The project's file as it stands in the baseline. */
  committed: Config;
}

export function configsOf(input: AuditInput): Configs {
  const { context, sources, baselines } = input;
  const isProjects = (source: Source | null): source is Source =>
    source?.kind === configKind && source.folder === context.folder;

  const file = sources.find(isProjects);
  const isUnchanged = file !== undefined && !baselines?.has(file.path);
  const old = isUnchanged ? file : [...(baselines?.values() ?? [])].find(isProjects);
  return { usersOwn: usersConfig(input), current: configIn(file), committed: configIn(old) };
}

function usersConfig({ sources, settings }: AuditInput): Config {
  const own = configIn(sources.find((source) => source.kind === configKind && !inProject(source)));
  if (!settings) return own;
  return {
    ...own,
    exclude: [...own.exclude, ...settings.exclude],
    extraDangerousCommands: [...own.extraDangerousCommands, ...settings.extraDangerousCommands],
  };
}

/** The context in which to judge actions in the audited folder. */
export function contextOf(input: AuditInput): Context {
  const { usersOwn, current } = configsOf(input);
  return {
    ...input.context,
    extraDangerousCommands: [...usersOwn.extraDangerousCommands, ...current.extraDangerousCommands],
  };
}
