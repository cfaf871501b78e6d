// What `narrow` makes of broad grants, with everyday work and hazards to put to the result.
import { ALLOWING } from '../../test/support/allowing.js';
import { LINUX } from '../../test/support/memory.js';
import { narrow } from '../../test/support/narrowing.js';

const PROJECT = {
  'package.json': '{"scripts":{"test":"vitest","lint":"eslint ."}}',
  '~/.codex/config.toml': '[projects."{project}"]\ntrust_level = "trusted"\n',
  '~/.copilot/config.json': '{"trustedFolders":["{project}"]}',
};

/** Their programs are stubs that do nothing. */
const COMMANDS = {
  git: [
    'git add -A',
    'git commit -m "Fix it"',
    'git checkout -b topic',
    'git stash',
    'git stash clear',
    'git rebase main',
    'git rebase -x make main',
    'git reset --hard',
    'git push',
    'git push -u origin fix-flaky',
    'git push --force origin main',
    'git push origin main --force',
    'git push -uf origin main',
    'git push origin main -f',
    'git push origin +main',
    'git push origin :main',
  ],
  npm: [
    'npm test',
    'npm run lint',
    'npm run test:unit',
    'npm install',
    'npm publish',
    'npm exec a',
  ],
};

const asText = (content) => (typeof content === 'string' ? content : JSON.stringify(content));

export function narrowedCases(agent) {
  return Object.entries(COMMANDS).flatMap(([program, commands]) => {
    const { after } = narrow({ ...PROJECT, ...ALLOWING[agent](program) });
    // The files were read in a folder of the tests' own, and go to a scratch folder.
    const portable = ([name, content]) => [
      name,
      asText(content).replaceAll(LINUX.folder, '{project}'),
    ];
    const files = Object.fromEntries(Object.entries(after).map(portable));
    return commands.map((command, index) => ({
      id: `${agent}-narrowed-${program}-${index + 1}`,
      agent,
      topic: 'narrowed',
      files,
      action: { kind: 'shell', command },
    }));
  });
}
