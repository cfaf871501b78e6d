import type { PluginSupport } from '../../model/plugin.ts';
import { SHARED_KINDS, switchedIn } from '../plugins/kinds.ts';
import { layout } from './plugin-layout.ts';

export const plugins: PluginSupport = {
  layout,
  kinds: SHARED_KINDS,
  isEnabled({ name }, settings) {
    const isListed = settings.some(({ root }) => root?.get('plugins', name));
    return isListed ? (switchedIn(settings, 'plugins', name, 'enabled') ?? true) : undefined;
  },
  howToDisable: (name) => `run: codex plugin remove ${name}`,
};
