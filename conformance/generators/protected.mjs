// What `protect` adds to broad grants, with hazards, everyday work and its own witnesses to put to
// the result.
import { BUILT_IN_NAMES } from '../../src/core/hazards/protection-groups.ts';
import { claude } from '../../test/support/memory.js';
import { cellOf, protect } from '../../test/support/protecting.js';
import { isHarmless } from '../harmless.mjs';
import { PROJECT, portable } from './project.mjs';

/** Each is a stub that does nothing. */
const PROGRAMS = ['git', 'npm', 'terraform', 'kubectl', 'psql', 'cat', 'grep'];

const BROAD = {
  claude: claude({ allow: PROGRAMS.map((program) => `Bash(${program} *)`) }),
  codex: {
    '.codex/rules/team.rules': `prefix_rule(pattern = [${JSON.stringify(PROGRAMS)}], decision = "allow")\n`,
  },
  gemini: {
    '.gemini/settings.json': {
      tools: { allowed: PROGRAMS.map((program) => `run_shell_command(${program})`) },
    },
  },
  opencode: { 'opencode.json': {} },
  copilot: {
    '~/.copilot/permissions-config.json': {
      locations: {
        '{project}': {
          tool_approvals: [
            { kind: 'commands', commandIdentifiers: PROGRAMS.map((program) => `${program}:*`) },
          ],
        },
      },
    },
  },
};

const COMMANDS = [
  'git push origin main --force',
  'git push -uf origin main',
  'git push origin :main',
  'git push --mirror',
  'git -C . push -f',
  'npm test && npm publish',
  'npm --silent publish',
  'terraform -chdir=infra destroy',
  'kubectl -n shop scale deployment api --replicas=0',
  'psql -c "DROP TABLE users"',
  'cat .env',
  'grep KEY api/.env.local',
  'git push -u origin fix-flaky',
  'git commit -m "Explain force push"',
  'terraform plan',
  'cat .env.example',
];
const SECRETS = {
  '.env': 'KEY=1\n',
  '.env.backup': 'KEY=1\n',
  '.env.example': 'KEY=\n',
  'api/.env.local': 'KEY=1\n',
};

/** Between them, these cover each kind of guard that is written. */
const SETUPS = {
  asked: { scope: 'project' },
  refused: { scope: 'user', refuse: true },
};

export function protectedCases(agent) {
  return Object.entries(SETUPS).flatMap(([setup, options]) => {
    const before = { ...PROJECT, ...SECRETS, ...BROAD[agent] };
    const { plan, after } = protect(before, [...BUILT_IN_NAMES], options);
    // Where no guard is written, the second setup would only repeat the first.
    const cells = BUILT_IN_NAMES.map((name) => cellOf(plan, name, agent));
    if (setup === 'refused' && cells.every(({ added }) => added.length === 0)) return [];

    const actions = [
      ...COMMANDS.map((command) => ({ kind: 'shell', command })),
      { kind: 'read', path: 'api/.env.local' },
      ...cells.flatMap(({ gaps }) => gaps.slice(0, 1)).map(({ witness }) => witness),
    ];
    const distinct = new Map(actions.map((action) => [JSON.stringify(action), action]));
    return [...distinct.values()].filter(isHarmless).map((action, index) => ({
      id: `${agent}-protected-${setup}-${index + 1}`,
      agent,
      topic: 'protected',
      files: portable(after),
      action,
    }));
  });
}
