// Seeded generators of permission files for every agent and format.
import fc from 'fast-check';

export const check = (property, numRuns = 60) => fc.assert(property, { seed: 20261225, numRuns });

const COMMANDS = [
  'git',
  'git push',
  'git push --force',
  'git status',
  'npm',
  'npm test',
  'npm run build',
  'rm',
  'rm -rf dist',
  'curl',
  'make',
  'docker run',
  'python3',
];
const command = fc.constantFrom(...COMMANDS);
const rules = (text) =>
  fc.uniqueArray(fc.record({ effect: fc.constantFrom('allow', 'allow', 'ask', 'deny'), text }), {
    maxLength: 6,
    selector: (rule) => rule.text,
  });
const of = (list, effect) => list.filter((rule) => rule.effect === effect).map(({ text }) => text);
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

const claudeRule = fc.oneof(
  fc
    .tuple(command, fc.constantFrom('', ' *', ':*', '*'))
    .map(([text, tail]) => `Bash(${text}${tail})`),
  fc.constantFrom(
    'Bash',
    'Edit(src/**)',
    'Edit(**)',
    'Read(~/**)',
    'Read(./.env)',
    'WebFetch',
    'WebFetch(domain:a.example)',
    'mcp__db',
    'mcp__db__drop',
  ),
);

/** Each has `rules`, and `write`, which spells a list of them as that agent's file. */
export const FORMATS = {
  claude: {
    agent: 'claude',
    path: '.claude/settings.json',
    rules: rules(claudeRule),
    write: (list) =>
      json({
        permissions: { allow: of(list, 'allow'), ask: of(list, 'ask'), deny: of(list, 'deny') },
      }),
  },
  skill: {
    agent: 'claude',
    path: '.claude/commands/a.md',
    rules: rules(claudeRule),
    write: (list) =>
      `---\ndescription: Use when: x\nallowed-tools: ${of(list, 'allow').join(', ')}\n---\nText\n`,
  },
  vscode: {
    agent: 'vscode',
    path: '.vscode/settings.json',
    rules: rules(fc.oneof(command, fc.constantFrom('/.*/', '/^git (add|push)\\b/', '/--force/'))),
    write: (list) =>
      `// ours\n{\n  "chat.tools.terminal.autoApprove": {\n${list.map(({ effect, text }) => `    ${JSON.stringify(text)}: ${effect === 'allow'}, // why\n`).join('')}  },\n}\n`,
  },
  codex: {
    agent: 'codex',
    path: '.codex/rules/a.rules',
    rules: rules(command),
    write: (list) =>
      `# ours\n${list.map(({ effect, text }) => `prefix_rule(pattern = ${JSON.stringify(text.split(' '))}, decision = "${{ allow: 'allow', ask: 'prompt', deny: 'forbidden' }[effect]}")\n`).join('')}`,
  },
  gemini: {
    agent: 'gemini',
    path: '~/.gemini/policies/a.toml',
    rules: rules(command),
    write: (list) =>
      `# ours\n${list.map(({ effect, text }) => `[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = ["${text}"]\ndecision = "${effect === 'ask' ? 'ask_user' : effect}"\npriority = ${{ allow: 1, ask: 2, deny: 3 }[effect]}\n`).join('\n')}`,
  },
};

/** Removing a rule here can loosen others, in the real agent too. */
export const GEMINI_SETTINGS = {
  agent: 'gemini',
  path: '.gemini/settings.json',
  rules: rules(command),
  write: (list) =>
    json({ tools: { allowed: of(list, 'allow').map((text) => `run_shell_command(${text})`) } }),
};

export const PROBES = [
  ...COMMANDS,
  ...COMMANDS.map((text) => `${text} x`),
  'ls',
  'git push --force origin main',
  'make && git push',
].map((text) => ({ kind: 'shell', command: text }));
