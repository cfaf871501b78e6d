import type { Listing } from '../agents/grantwatch/allowlist.ts';
import type { Config } from '../agents/grantwatch/config.ts';
import type { Baselines } from '../drift/moves.ts';
import type { Context } from '../model/agent.ts';
import type { Source } from '../model/source.ts';

export interface AuditInput {
  /** Its folder is the audited one. */
  context: Omit<Context, 'extraDangerousCommands'>;
  sources: readonly Source[];
  /** A path that is not in `sources` is deleted. */
  baselines?: Baselines;
  /** The local files that git ignores, and that nobody has reviewed. */
  unreviewed?: ReadonlySet<string>;
  /** The user's settings in the editor. */
  settings?: Pick<Config, 'exclude' | 'extraDangerousCommands'>;
  /**
   * The MCP servers that are allowed. By default, those on the project's allowlist. With none,
   * servers are not checked.
   */
  allowed?: readonly Listing[];
  /** Report only on what changed. */
  changesOnly?: boolean;
  /** Only rate the grants. The findings are then not whole, and are for no one to read. */
  grantsOnly?: boolean;
  /** The change is a person's next commit, so what they have accepted in it passes. */
  staged?: boolean;
}

/** The sources as they stand in the baseline. */
export function baselineOf({ sources, baselines }: AuditInput): Source[] {
  const changed = [...(baselines?.values() ?? [])].filter((old) => old !== null);
  return [...sources.filter(({ path }) => !baselines?.has(path)), ...changed];
}
