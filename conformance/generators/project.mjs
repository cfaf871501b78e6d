// A trusted project, for the cases that are made from what Grantwatch itself writes.
import { LINUX } from '../../test/support/memory.js';

export const PROJECT = {
  'package.json': '{"scripts":{"test":"vitest","lint":"eslint ."}}',
  '~/.codex/config.toml': '[projects."{project}"]\ntrust_level = "trusted"\n',
  '~/.copilot/config.json': '{"trustedFolders":["{project}"]}',
};

const asText = (content) => (typeof content === 'string' ? content : JSON.stringify(content));

/** The files were read in a folder of the tests' own, and go to a scratch folder. */
export const portable = (files) =>
  Object.fromEntries(
    Object.entries(files).map(([name, content]) => [
      name,
      asText(content).replaceAll(LINUX.folder, '{project}'),
    ]),
  );
