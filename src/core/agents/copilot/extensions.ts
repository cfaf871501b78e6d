// An extension is a program that Copilot CLI starts with each session, to add tools and hooks.
import { basename, dirname } from '../../base/paths.ts';
import type { SourceKind } from '../../model/source.ts';
import { readScript, script } from '../opencode/code.ts';
import { files } from './profile.ts';
import type { CopilotRule } from './read.ts';

export const extensions: SourceKind<CopilotRule> = {
  format: script,
  onFault: 'tolerated',
  locations: files.extensions,
  read(root, reading) {
    readScript(`extension ${basename(dirname(reading.source.path))}`, root, reading);
  },
};
