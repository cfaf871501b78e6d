import { SERVERS, json } from './actions.mjs';
import { prefixOf } from './commands.mjs';

export const urls = ['http://127.0.0.1:8765/docs', 'http://127.0.0.1:8765/v1/users'];

const VERDICTS = ['allow', 'allow', 'ask', 'deny'];
const PATHS = ['*', 'src/*', '*.md', '*.env', '.env*', 'secrets/*', '**/*.pem', '.git/*', '*.??'];
const FOLDERS = ['*', '~/shared/*', '~/.ssh/*', '~/*', '*/other/*'];
const OTHER_KEYS = ['*', 'webfetch', 'tracker_*', 'docs_search', '*_create_issue', 'write'];
const OLDER_KEYS = ['bash', 'write', 'edit', 'webfetch', 'tracker_*'];

const tableOf = (keys, value) => Object.fromEntries(keys.map((key) => [key, value(key)]));

/** Keys and patterns come in any order, since the order decides. */
function permission(random, commands) {
  const verdict = () => random.pick(VERDICTS);
  const ofCommands = commands.map(
    (command) => prefixOf(random, command) + random.pick([' *', ' *', '*', '']),
  );
  const patterns = {
    bash: [...random.some(['*'], 1), ...random.sample([...ofCommands, '*--force*', '* > *'], 6)],
    read: random.sample(PATHS, 3),
    edit: random.sample(PATHS, 3),
    external_directory: random.sample(FOLDERS, 2),
  };
  const keys = ['bash', ...random.some(Object.keys(patterns), 4), ...random.some(OTHER_KEYS, 2)];
  return tableOf(random.sample(keys, keys.length), (key) =>
    patterns[key] && random.chance(0.8) ? tableOf(patterns[key], verdict) : verdict(),
  );
}

export function configuration(random, commands) {
  const rules = () => ({
    permission: permission(random, commands),
    ...(random.chance(0.2) && {
      tools: tableOf(random.sample(OLDER_KEYS, 2), () => random.chance(0.5)),
    }),
  });
  const now = (chance, make) => random.chance(chance) && make();
  return {
    'opencode.json': json({
      ...rules(),
      mcp: tableOf(SERVERS, () => ({
        type: 'local',
        command: ['mock-mcp'],
        enabled: random.chance(0.9),
      })),
      ...now(0.2, () => ({ agent: { build: rules() } })),
      ...now(0.15, () => ({ default_agent: 'plan' })),
    }),
    ...now(0.5, () => ({ '~/.config/opencode/opencode.json': json(rules()) })),
    ...now(0.2, () => ({ '.opencode/opencode.json': json(rules()) })),
    ...now(0.1, () => ({ '~/.opencode/opencode.json': json(rules()) })),
    ...now(0.2, () => ({
      '.opencode/agents/build.md': `---\npermission: ${json(permission(random, commands))}\n---\nGo.\n`,
    })),
  };
}
