// What `narrow` makes of broad grants, with everyday work and hazards to put to the result.
import { ALLOWING } from '../../test/support/allowing.js';
import { narrow } from '../../test/support/narrowing.js';
import { PROJECT, portable } from './project.mjs';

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

export function narrowedCases(agent) {
  return Object.entries(COMMANDS).flatMap(([program, commands]) => {
    const { after } = narrow({ ...PROJECT, ...ALLOWING[agent](program) });
    const files = portable(after);
    return commands.map((command, index) => ({
      id: `${agent}-narrowed-${program}-${index + 1}`,
      agent,
      topic: 'narrowed',
      files,
      action: { kind: 'shell', command },
    }));
  });
}
