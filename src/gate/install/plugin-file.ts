// The gate as a file of code, for an agent that has plugins and no hooks.
import { existsSync } from 'node:fs';
import { shorten } from '../../core/base/paths.ts';
import type { PluginPlacement, Reach } from '../../core/calls/hook.ts';
import type { Source } from '../../core/model/source.ts';
import { UserError } from '../../workspace/errors.ts';
import type { Project } from '../../workspace/project.ts';

/** What the file is to hold. Refuses where it holds code that is not ours. */
export function pluginText(
  source: Source,
  placement: PluginPlacement,
  reach: Reach,
  { context }: Project,
): string {
  if (existsSync(source.path) && source.ownHooks.length === 0) {
    const name = shorten(source.path, context);
    throw new UserError(
      `${name} is not the gate, or was edited. Move it away; nothing was changed.`,
    );
  }
  const shared = placement.plugin(true);
  const staysShared = source.text.replaceAll('\r\n', '\n') === shared;
  return reach === 'shared' || staysShared ? shared : placement.plugin(false);
}
