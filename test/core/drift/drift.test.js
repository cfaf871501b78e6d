import assert from 'node:assert/strict';
import { looseness } from '../../../src/core/model/agent.ts';
import { claude, decide, drift, jsonLines, mcp, terminalRules } from '../../support/memory.js';

const titles = (before, after) => drift(before, after).map(({ title }) => title);
const gemini = (settings) => ({ '.gemini/settings.json': settings });
const codex = (text) => ({ '.codex/config.toml': text });
const npx = (...args) => mcp({ docs: { command: 'npx', args } });
const hook = (command, matcher) =>
  claude({}, { hooks: { PreToolUse: [{ matcher, hooks: [{ type: 'command', command }] }] } });

describe('drift', () => {
  it('reports a wider rule with a command that now runs unasked', () => {
    const [{ title, witness, risk, safer }] = drift(
      claude({ allow: ['Bash(npm test *)'] }),
      claude({ allow: ['Bash(npm *)'] }),
    );
    assert.deepEqual(
      [title, witness.command, risk],
      ['Bash(npm test *) -> Bash(npm *)', 'npm publish', 'high'],
    );
    assert.match(safer, /keep Bash\(npm test \*\)/);
  });

  for (const { id, kind, before, after, widened, at, action } of jsonLines('drift.jsonl').filter(
    (item) => !item.kind.startsWith('local-file'),
  )) {
    it(`${widened ? 'reports' : 'is silent on'} ${kind} (${id})`, () => {
      const found = drift(before, after).filter(
        ({ path, line }) => !at || (path === at.path && line === at.line),
      );
      assert.equal(found.length > 0, widened);
      if (!action) return;
      const { source, witness } = found.find((finding) => finding.witness);
      assert.ok(
        looseness(decide(source.agent.id, { ...before, ...after }, witness)) >
          looseness(decide(source.agent.id, before, witness)),
      );
    });
  }

  it('reports a new file once, at its worst grant', () => {
    assert.deepEqual(
      drift({}, claude({ allow: ['Bash(make)', 'Bash(sudo *)'] })).map(({ risk, line }) => [
        risk,
        line,
      ]),
      [['high', 5]],
    );
  });

  it('reports a lost guard that changes nothing today, without a witness', () => {
    const [{ title, witness }] = drift(claude({ ask: ['Bash(git push *)'] }), claude({}));
    assert.deepEqual([title, witness], ['- ask Bash(git push *)', undefined]);
  });

  it('reports a PowerShell allow on any system, unless all of PowerShell was allowed', () => {
    const rule = 'PowerShell(mytool *)';
    const [{ detail }] = drift(claude({}), claude({ allow: [rule] }));
    assert.match(detail, /runs without asking on Windows/);
    for (const whole of ['PowerShell', 'PowerShell(*)']) {
      assert.deepEqual(titles(claude({ allow: [whole] }), claude({ allow: [whole, rule] })), []);
    }
  });

  it('reports a lost PowerShell guard on any system', () => {
    assert.deepEqual(titles(claude({ deny: ['PowerShell(mytool *)'] }), claude({})), [
      '- deny PowerShell(mytool *)',
    ]);
  });

  it('is silent when a Codex server loses a mode that restated the default', () => {
    const server = '[mcp_servers.docs]\ncommand = "./docs"\n';
    const withMode = (mode) => codex(`${server}default_tools_approval_mode = "${mode}"\n`);
    assert.deepEqual(titles(withMode('auto'), codex(server)), []);
    assert.deepEqual(titles(withMode('prompt'), codex(server)), [
      '- ask docs: every tool = prompt',
    ]);
  });

  it('reports a new allow even while prompts are off, without calling it proof', () => {
    const off = {
      '~/.claude/settings.json': { permissions: { defaultMode: 'bypassPermissions' } },
    };
    assert.deepEqual(
      drift({ ...off, ...claude({}) }, claude({ allow: ['Bash(make *)'] })).map(
        ({ title, witness }) => [title, witness],
      ),
      [['+ Bash(make *)', undefined]],
    );
  });

  it('blames the one broken rules file for the guards of all', () => {
    const before = {
      '.codex/rules/a.rules': 'prefix_rule(["git", "push"], "forbidden")',
      '.codex/rules/b.rules': '',
    };
    assert.deepEqual(
      drift(before, { '.codex/rules/b.rules': '\nprefix_rule(' }).map(
        ({ path, line }) => `${path}:${line}`,
      ),
      ['.codex/rules/b.rules:2'],
    );
  });

  const widenings = {
    'an exemption from a deny': [
      claude({ deny: ['Read(.env*)'] }),
      claude({ deny: ['Read(.env*)', 'Read(!.env.local)'] }),
    ],
    'a removed mode, since a terminal starts in auto': [
      claude({ defaultMode: 'default' }),
      claude({}),
    ],
    'a mode that runs edits, where none was set': [
      claude({}),
      claude({ defaultMode: 'acceptEdits' }),
    ],
    'a lost switch': [gemini({ security: { disableYoloMode: true } }), gemini({})],
    "Gemini's last shell allow, which denied the rest": [
      gemini({ tools: { allowed: ['run_shell_command(make)'] } }),
      gemini({ tools: { allowed: [] } }),
    ],
    'a built-in guard taken away': [
      terminalRules({ '/.*/': true }),
      terminalRules({ '/.*/': true, rm: null }),
    ],
    'a new order of URL rules': [
      {
        '.vscode/settings.json': {
          'chat.tools.urls.autoApprove': { 'a.example/admin': false, 'a.example': true },
        },
      },
      {
        '.vscode/settings.json': {
          'chat.tools.urls.autoApprove': { 'a.example': true, 'a.example/admin': false },
        },
      },
    ],
    'a server that loses its pin': [npx('docs@1.0.0'), npx('docs@latest')],
    'a server that is no longer read-only': [npx('docs@1.0.0', '--read-only'), npx('docs@1.0.0')],
    'a server that is enabled again': [
      codex('[mcp_servers.a]\ncommand = "a"\nenabled = false'),
      codex('[mcp_servers.a]\ncommand = "a"'),
    ],
    'a command slipped into a secret': [
      hook('X_TOKEN="abc123" ./a.sh'),
      hook('X_TOKEN="abc123$(./b.sh)" ./a.sh'),
    ],
    'a server that gains NODE_OPTIONS': [
      mcp({ a: { command: 'a' } }),
      mcp({ a: { command: 'a', env: { NODE_OPTIONS: '-r ./x' } } }),
    ],
    'another default for a variable': [
      mcp({ a: { url: '${A:-https://a.example}' } }),
      mcp({ a: { url: '${A:-https://b.example}' } }),
    ],
    'another hook command': [hook('./a.sh'), hook('./b.sh')],
    'a subagent that gains a tool': [
      { '.claude/agents/a.md': '---\ntools: Read\n---' },
      { '.claude/agents/a.md': '---\ntools: Read, Bash\n---' },
    ],
    'a skill that gains a command': [
      { '.claude/commands/a.md': '---\nallowed-tools: Read\n---' },
      { '.claude/commands/a.md': '---\nallowed-tools: Bash(make *)\n---' },
    ],
    'a regex with no example': [
      terminalRules({}),
      terminalRules({ '/^(?=.*b)a(?<!x)\\d{3}\\1?$/': true }),
    ],
  };
  for (const [name, [before, after]] of Object.entries(widenings)) {
    it(`reports ${name}, once`, () => assert.equal(titles(before, after).length, 1));
  }

  const harmless = {
    'a sandbox that is switched on': [claude({}), claude({}, { sandbox: { enabled: true } })],
    'prompts that come back': [
      codex('approval_policy = "never"'),
      codex('approval_policy = "on-request"'),
    ],
    'a mode under its other key': [
      codex('sandbox_mode = "read-only"'),
      codex('default_permissions = ":read-only"'),
    ],
    'a server that is renamed, pinned or updated': [
      npx('-y', 'docs'),
      mcp({ manual: { command: 'npx', args: ['docs@2.0.0'] } }),
    ],
    'a server that goes with its guards': [
      gemini({ mcpServers: { a: { command: 'a', excludeTools: ['x'], includeTools: ['y'] } } }),
      gemini({}),
    ],
    'a hook that is only quoted differently': [
      hook('./a.sh x', 'Bash'),
      hook('"./a.sh"  x', 'Bash|Edit'),
    ],
    'a sandbox with network, where there was none': [
      codex('sandbox_mode = "danger-full-access"'),
      codex('[sandbox_workspace_write]\nnetwork_access = true'),
    ],
    'a subagent that no longer accepts edits': [
      { '.claude/agents/a.md': '---\nname: a\npermissionMode: acceptEdits\n---' },
      { '.claude/agents/a.md': '---\nname: a\n---' },
    ],
    'a package that is renamed': [
      {
        'a/.claude/settings.json': claude({ allow: ['Bash'], deny: ['Read(.env)'] })[
          '.claude/settings.json'
        ],
      },
      {
        'a/.claude/settings.json': null,
        'b/.claude/settings.json': claude({ allow: ['Bash'], deny: ['Read(.env)'] })[
          '.claude/settings.json'
        ],
      },
    ],
    'a server that is given fewer folders': [
      npx('files@1.0.0', './a', './b'),
      npx('files@1.0.0', './a'),
    ],
    'a guard that never worked': [claude({ deny: ['Write(.env)'] }), claude({})],
    'an allow that restates a default': [
      terminalRules({}),
      terminalRules({ 'git status': true, ls: true }),
    ],
    'a subagent that is deleted': [
      { '.claude/agents/a.md': '---\ntools: Read\ndisallowedTools: Bash\n---' },
      { '.claude/agents/a.md': null },
    ],
    'a guard that moves to another file': [
      claude({ deny: ['Bash(curl *)'] }),
      { ...claude({}), '.claude/settings.local.json': { permissions: { deny: ['Bash(curl:*)'] } } },
    ],
  };
  for (const [name, [before, after]] of Object.entries(harmless)) {
    it(`is silent on ${name}`, () => assert.deepEqual(titles(before, after), []));
  }
});
