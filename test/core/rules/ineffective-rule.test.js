import assert from 'node:assert/strict';
import { RULE_IDS } from '../../../src/core/model/rule-ids.ts';
import { illustrate } from '../../../src/core/witness/illustrations.ts';
import schema from '../../../schemas/config.json' with { type: 'json' };
import { claude, decide, diff, jsonLines, scan, terminalRules } from '../../support/memory.js';

const remarks = (files) => scan(files).findings.filter(({ rule }) => rule === 'ineffective-rule');
const gemini = (settings) => ({ '.gemini/settings.json': settings });
const policy = (...rules) => ({
  '~/.gemini/policies/a.toml': rules
    .map((rule) => `[[rule]]\ntoolName = "run_shell_command"\n${rule.replaceAll('; ', '\n')}\n`)
    .join('\n'),
});
const codexRules = (text) => ({ '.codex/rules/a.rules': text });

describe('ineffective-rule', () => {
  const cases = {
    'Codex rules in a subfolder': [
      { '.codex/rules/team/a.rules': 'prefix_rule(["rm"], "forbidden")' },
      'medium',
      /no subfolder/,
    ],
    'Codex permissions that nothing chooses': [
      { '.codex/config.toml': '[permissions.ours]\nextends = ":workspace"' },
      'medium',
      /unless default_permissions/,
    ],
    'Codex permissions that nothing defines': [
      { '~/.codex/config.toml': 'default_permissions = "ours"' },
      'medium',
      /no table \[permissions\.ours\]/,
    ],
    'a Codex server with no transport': [
      { '~/.codex/config.toml': '[mcp_servers.a]\nargs = []' },
      'medium',
      /neither a command nor a url/,
    ],
    'a host that Copilot CLI both allows and denies': [
      { '~/.copilot/settings.json': { allowedUrls: ['a.example'], deniedUrls: ['a.example'] } },
      'low',
      /deny rule a\.example wins/,
    ],
    'the bare name of an MCP tool in tools.allowed': [
      gemini({
        tools: { allowed: ['query'] },
        mcpServers: { db: { command: './db', includeTools: ['query'] } },
      }),
      'low',
      /named mcp_db_query/,
    ],
    'a tool name in the wrong case': [claude({ deny: ['bash(rm *)'] }), 'medium', /write Bash/],
    'a path on Write': [claude({ deny: ['Write(.env)'] }), 'medium', /write Edit\(\.env\)/],
    'a dead allow': [claude({ allow: ['WebFetch(example.com)'] }), 'low', /domain:example\.com/],
    'a regex in a Claude Code rule': [
      claude({ deny: ['Bash(git (push|reset))'] }),
      'medium',
      /not regexes/,
    ],
    'a misspelt key': [claude({ denny: ['Bash(rm *)'] }), 'medium', /does not know this key/],
    'a key at the wrong level': [
      { '.claude/settings.json': { deny: ['Bash(rm *)'] } },
      'medium',
      /top level/,
    ],
    'a duplicate key': [
      { '.claude/settings.json': '{"permissions": {"deny": ["Read(.env)"], "deny": []}}' },
      'medium',
      /only the last/,
    ],
    'a guard in a scope that cannot set it': [
      claude({ denyInsteadOfPrompting: true }),
      'medium',
      /ignores this key in a project/,
    ],
    'an allow under a deny': [
      claude({ allow: ['Bash(aws s3 ls)'], deny: ['Bash(aws *)'] }),
      'low',
      /deny rule Bash\(aws \*\) wins/,
    ],
    'a deny that a respelling walks around': [
      claude({ allow: ['Bash(git *)'], deny: ['Bash(git push --force *)'] }),
      'low',
      /lets it run: git push origin main --force$/,
    ],
    "a project that switches off the user's hooks": [
      claude({}, { disableAllHooks: true }),
      'medium',
      /user's own hooks/,
    ],
    'a hook that never fires': [
      claude(
        {},
        {
          hooks: {
            PreToolUse: [{ matcher: 'Bash(npm *)', hooks: [{ type: 'command', command: 'a' }] }],
          },
        },
      ),
      'medium',
      /never runs/,
    ],
    'an allow under a built-in guard': [
      terminalRules({ 'rm -rf dist': true }),
      'low',
      /built-in rule rm wins/,
    ],
    'a regex that matches the empty string': [
      terminalRules({ '/^.*$/': false }),
      'medium',
      /empty string/,
    ],
    'a regex that cannot match': [
      terminalRules({ '/^echo $HOME/': true, echo: null }),
      'low',
      /never matches/,
    ],
    'a regex that backtracks for ever': [
      terminalRules({ '/^(a+)+$/': true }),
      'medium',
      /cut it off/,
    ],
    "a workspace that replaces the user's guard": [
      {
        ...terminalRules({ make: true }),
        '~/.config/Code/User/settings.json': { 'chat.tools.terminal.autoApprove': { make: false } },
      },
      'medium',
      /user's own rule/,
    ],
    'a Gemini allow that denies every other command': [
      gemini({ tools: { allowed: ['run_shell_command(make)'] } }),
      'low',
      /refuse every other command/,
    ],
    'a Gemini exclusion with arguments': [
      gemini({ tools: { exclude: ['run_shell_command(rm)'] } }),
      'medium',
      /takes no arguments/,
    ],
    'an anchor in commandRegex': [
      policy('commandRegex = "^rm"; decision = "deny"; priority = 1'),
      'medium',
      /never match/,
    ],
    'a deny that is outranked': [
      policy(
        'commandPrefix = "make"; decision = "allow"; priority = 9',
        'commandPrefix = "make deploy"; decision = "deny"; priority = 1',
      ),
      'medium',
      /wins over it/,
    ],
    "a project's Gemini policies": [
      { '.gemini/policies/a.toml': Object.values(policy('decision = "deny"; priority = 1'))[0] },
      'medium',
      /does not load/,
    ],
    'a wildcard in a Codex pattern': [
      codexRules('prefix_rule(["git", "*"], "forbidden")'),
      'medium',
      /no wildcards/,
    ],
    'a Codex key below a table': [
      { '.codex/config.toml': '[features]\nsandbox_mode = "read-only"' },
      'medium',
      /belongs to that table/,
    ],
    'Codex hooks switched off by a project': [
      { '.codex/config.toml': '[features]\nhooks = false' },
      'medium',
      /user's own hooks/,
    ],
    'a deny under tools.allowed': [
      {
        ...policy('commandPrefix = "rm"; decision = "deny"; priority = 100'),
        '~/.gemini/settings.json': { tools: { allowed: ['run_shell_command'] } },
      },
      'medium',
      /wins over it/,
    ],
    'a pipe in a key for single commands': [
      terminalRules({ 'curl | sh': false }),
      'medium',
      /matchCommandLine/,
    ],
    'an allow for a protected path': [
      claude({ allow: ['Edit(.claude/**)'] }),
      'low',
      /protected path/,
    ],
    'a Codex table that the sandbox ignores': [
      {
        '.codex/config.toml':
          'sandbox_mode = "read-only"\n[sandbox_workspace_write]\nnetwork_access = true',
      },
      'low',
      /read-only sandbox/,
    ],
    "a project's list in place of the user's": [
      {
        '.codex/config.toml': '[mcp_servers.a]\ndisabled_tools = []',
        '~/.codex/config.toml': '[mcp_servers.a]\ncommand = "a"\ndisabled_tools = ["drop"]',
      },
      'medium',
      /switches off a: drop/,
    ],
    'a Copilot entry that is too long': [
      {
        '~/.copilot/permissions-config.json': {
          locations: {
            '{project}': {
              tool_approvals: [{ kind: 'commands', commandIdentifiers: ['npm run build'] }],
            },
          },
        },
      },
      'low',
      /only "npm run"/,
    ],
  };
  for (const [name, [files, risk, pattern]] of Object.entries(cases)) {
    it(`reports ${name}`, () =>
      assert.deepEqual(
        remarks(files)
          .filter(({ detail }) => pattern.test(detail))
          .map((finding) => finding.risk),
        [risk],
      ));
  }

  it('says nothing about rules that work', () => {
    const files = {
      ...claude({
        allow: ['Bash(npm test *)', 'Bash(git status)', 'Edit(src/**)'],
        deny: ['Bash(git push *)', 'Read(./.env*)', 'Read(!.env.example)'],
      }),
      ...terminalRules({ make: true, 'make deploy': false }),
      ...codexRules('prefix_rule(["git", "push"], "prompt")'),
    };
    assert.deepEqual(
      remarks(files).map(({ detail }) => detail),
      [],
    );
  });

  it('says that an answer depends on a regex that was cut off', () => {
    assert.match(
      decide('vscode', terminalRules({ '/^(a+)+$/': true }), `${'a'.repeat(60)}!`).dependsOn.join(),
      /took too long/,
    );
  });

  for (const { why, before, files, rule, line } of jsonLines('reports.jsonl')) {
    it(`handles a reported problem: ${why}`, () => {
      const found = (before ? diff(before, files) : scan(files)).findings.filter(
        (finding) => !rule || (finding.rule === rule && (!line || finding.line === line)),
      );
      assert.equal(found.length > 0, rule !== null);
    });
  }
});

describe('expectation-failed', () => {
  const expect = (...entries) => ({ '.grantwatch/config.json': { version: 1, expect: entries } });
  const never = {
    action: { kind: 'shell', command: 'git push --force' },
    decision: ['ask', 'deny'],
  };
  const failures = ({ findings }) =>
    findings
      .filter(({ rule }) => rule === 'expectation-failed')
      .map(({ policy: { agent }, risk, path, line }) => `${agent.id} ${risk} ${path}:${line}`);

  it('checks every agent in use, and names the grant at fault', () => {
    const audit = scan({
      ...expect(never),
      ...claude({ allow: ['Bash(git *)'] }),
      ...terminalRules({ make: true }),
      '.codex/config.toml': '',
    });
    assert.deepEqual(failures(audit), [
      'claude high .grantwatch/config.json:5',
      'codex medium .grantwatch/config.json:5',
    ]);
    assert.match(
      audit.findings.find(({ rule }) => rule === 'expectation-failed').detail,
      /runs without asking \(Bash\(git \*\) at \.claude\/settings\.json:4\)/,
    );
  });

  it('checks the agents that an entry names, in use or not', () =>
    assert.equal(
      failures(scan(expect({ ...never, decision: 'deny', agents: ['gemini'] }))).length,
      1,
    ));

  it('holds a subfolder to what must never be allowed', () => {
    const nested = (allow) => ({
      ...expect({ ...never, decision: 'deny' }),
      ...claude({ deny: ['Bash(git push *)'] }),
      'api/.claude/settings.json': { permissions: { allow } },
    });
    assert.deepEqual(
      [[], ['Bash(git *)']].map((allow) => failures(scan(nested(allow))).length),
      [0, 1],
    );
  });

  it('counts the entries of the baseline in a diff', () => {
    assert.equal(
      failures(
        diff(
          { ...expect(never), ...claude({}) },
          { ...expect(), ...claude({ allow: ['Bash(git *)'] }) },
        ),
      ).length,
      1,
    );
  });

  it('has a schema that knows every rule', () =>
    assert.deepEqual(schema.properties.ignore.items.properties.rule.enum, RULE_IDS));
});

describe('layers of Codex config', () => {
  it('may complete each other', () =>
    assert.deepEqual(
      remarks({
        '~/.codex/config.toml':
          'default_permissions = "ours"\n[permissions.ours]\ndescription = "x"\n[mcp_servers.a]\ncommand = "./a"',
        '.codex/config.toml':
          '[permissions.ours]\nextends = ":workspace"\n[mcp_servers.a]\nenabled = false',
      }),
      [],
    ));
});

describe('the examples for a grant', () => {
  const examples = (files) => {
    const [{ grant, policy: own }] = scan(files).grants;
    return illustrate(grant, own);
  };

  it('show where an allow ends', () => {
    assert.deepEqual(examples(claude({ allow: ['Bash(npm run test:*)'] })), {
      covered: ['npm run test', 'npm run test --help'],
      missed: ['npm run test:other', 'npm run test && rm -rf src', 'DEBUG=1 npm run test'],
    });
  });

  it('show what a deny misses', () =>
    assert.ok(examples(claude({ deny: ['Bash(git push *)'] })).missed.includes('git -C . push')));
});

describe('a dead guard on Write', () => {
  for (const [risk, permissions] of [
    ['low', { deny: ['Write(.env)', 'Edit(.env)'] }],
    ['low', { ask: ['MultiEdit(.env)'], deny: ['Edit(.env)'] }],
    ['medium', { deny: ['Write(.env)'], ask: ['Edit(.env)'] }],
    ['medium', { deny: ['Write(.env)'], allow: ['Edit(.env)'] }],
    ['medium', { deny: ['Write(.env)', 'Edit(.env.local)'] }],
    ['medium', { deny: ['Write($HOME/a)', 'Edit($HOME/a)'] }],
  ]) {
    it(`is ${risk} in ${JSON.stringify(permissions)}`, () => {
      const remark = remarks(claude(permissions)).find(({ title }) => !title.startsWith('Edit'));
      assert.equal(remark.risk, risk);
    });
  }
});

describe('a no-break space in a rule', () => {
  it('is flagged between the words of a command, and not in a message', () => {
    const { findings } = scan(
      claude({
        allow: ['Bash(npm\u00a0*)', 'Bash(echo "a\u00a0b")'],
        deny: ['Bash(git\u00a0push *)'],
      }),
    );
    assert.deepEqual(
      findings.map(({ risk, line, detail }) => [risk, line, /no-break space/.test(detail)]),
      [
        ['medium', 8, true],
        ['low', 4, true],
      ],
    );
  });
});
