// `trustedFolders.json`: the folders whose own settings, hooks and servers Gemini CLI obeys.
import { dirname, portable } from '../../base/paths.ts';
import { commentedJson } from '../../formats/index.ts';
import type { List } from '../../model/grant.ts';
import type { SourceKind } from '../../model/source.ts';
import { files } from './profile.ts';
import type { GeminiRule } from './ranking.ts';

/** The root, a drive or a home folder. */
const ABOVE_ALL_PROJECTS = /^([A-Z]:)?(\/(root|(home|Users)(\/[^/]+)?))?\/?$/i;

const TRUSTED: List = {
  key: 'trustedFolders',
  alarming: ABOVE_ALL_PROJECTS,
  loosened: 'Gemini CLI obeys the settings, hooks and servers of every project in this folder',
};
const DISTRUSTED: List = { ...TRUSTED, key: 'untrustedFolders', guards: true, alarming: undefined };

export const trustedFolders: SourceKind<GeminiRule> = {
  format: commentedJson,
  onFault: 'stops',
  locations: files.trust,
  read(root, reading) {
    for (const [written, level] of root.members) {
      const folder = portable(written, 'win32');
      if (level.value === 'DO_NOT_TRUST') {
        reading.with({ folder }).entry(level, DISTRUSTED, folder);
      } else if (level.value === 'TRUST_FOLDER' || level.value === 'TRUST_PARENT') {
        const trusted = level.value === 'TRUST_PARENT' ? dirname(folder) : folder;
        const scoped = ABOVE_ALL_PROJECTS.test(trusted) ? reading : reading.with({ folder });
        scoped.entry(level, TRUSTED, trusted);
      } else {
        reading.problem(level, 'a folder must be TRUST_FOLDER, TRUST_PARENT or DO_NOT_TRUST');
      }
    }
  },
};
