// Gemini CLI's official action, as its action.yml describes it. It lets anyone start it.
import type { OfficialAction } from '../../model/launch.ts';
import { PLUGIN_OPTION, jsonOrText, lists, loadsJson } from '../launch-options.ts';
import type { GeminiRule } from './ranking.ts';
import { readSettings } from './settings.ts';

export const action: OfficialAction<GeminiRule> = {
  names: ['google-github-actions/run-gemini-cli'],
  inputs: [
    loadsJson(['settings'], 'settings', readSettings),
    { ...lists(['extensions'], PLUGIN_OPTION), items: (value) => [jsonOrText(value)].flat() },
  ],
  always: ['--yolo'],
};
