import { json } from './actions.mjs';
import { prefixOf } from './commands.mjs';

export const urls = [
  'https://example.test/a',
  'https://docs.example.test/',
  'http://example.test:8080/',
  'https://other.test/',
];

const PATTERNS =
  '.env ./.env .env* **/.env *.pem **/*.ts src/** /src/** src/*.ts secrets secrets/** ./secrets/** logs/** docs/ ~/shared/** ~/.ssh/** ~/*.txt /{home}/** ** *.log'.split(
    ' ',
  );
const OTHER_RULES =
  `Bash Read Edit Write WebFetch WebFetch(domain:example.test) WebFetch(domain:*.example.test) WebFetch(example.test)
  mcp__tracker mcp__docs__* mcp__tracker__search mcp__docs__create_* mcp__*`.split(/\s+/);
const MODES = [
  'default',
  'acceptEdits',
  'acceptEdits',
  'plan',
  'auto',
  'dontAsk',
  'bypassPermissions',
];
const SLIPS = [
  (text) => `// note\n${text}`,
  (text) => text.replace(/}$/, ',}'),
  (text) => `\uFEFF${text}`,
  ...[
    '"model":1',
    '"env":{"PORT":3000}',
    '"unknownKey":true',
    '"sandbox":true',
    '"hooks":{"PreToolUse":{}}',
  ].map((member) => (text) => text.replace('{', `{${member},`)),
];

function rule(random, commands) {
  const command = random.pick(commands);
  const prefix = prefixOf(random, command);
  if (random.chance(0.55)) {
    return `Bash(${random.pick([`${prefix} *`, `${prefix} *`, `${prefix}:*`, `${prefix}:*`, `${prefix}*`, command, command.replace(/ \S+/, ' *'), `* ${command.split(' ').at(-1)}`])})`;
  }
  return random.chance(0.6)
    ? `${random.pick(['Read', 'Edit'])}(${random.pick(PATTERNS)})`
    : random.pick(OTHER_RULES);
}

function settings(random, commands, isUser) {
  const rules = (...counts) =>
    Array.from({ length: random.pick(counts) }, () => rule(random, commands));
  const text = json({
    ...(isUser && { useAutoModeDuringPlan: false }),
    permissions: {
      allow: rules(3, 6, 9),
      ask: rules(0, 0, 1),
      deny: rules(0, 1, 2),
      ...(random.chance(0.35) && { defaultMode: random.pick(MODES) }),
      ...(random.chance(0.15) && {
        additionalDirectories: [random.pick(['~/shared', '{home}/shared'])],
      }),
      ...(random.chance(0.1) && {
        [random.pick([
          'denyInsteadOfPrompting',
          'blockReadsOutsideWorkingDirectories',
          'blockWritesOutsideWorkingDirectories',
        ])]: true,
      }),
    },
  });
  return !isUser && random.chance(0.15) ? random.pick(SLIPS)(text) : text;
}

/**
 * The user's file is always there and whole, since only it can keep the classifier out of the plan
 * mode.
 */
export const configuration = (random, commands) => ({
  '~/.claude/settings.json': settings(random, commands, true),
  ...Object.fromEntries(
    random
      .some(['.claude/settings.json', '.claude/settings.local.json'], 2)
      .map((name) => [name, settings(random, commands, false)]),
  ),
});

/** The Read tool gives no verdict on a file that is not there. */
export const filesFor = ({ kind, path }) => (kind === 'read' ? { [path]: 'sample\n' } : {});
