// The expected answers come from each client's documentation or published source.
import assert from 'node:assert/strict';
import { snapshotOf } from '../../../src/core/drift/snapshot.ts';
import { readSource } from '../../../src/core/model/source.ts';
import { auditText } from '../../../src/core/reports/text.ts';
import { brief, decide, drift, load, scan } from '../../support/memory.js';
import { HARMFUL } from '../../support/plugins.js';
import { Scratch } from '../../support/scratch.js';

const SETTINGS = '.vscode/settings.json';
const zed = (permissions) => ({
  '~/.config/zed/settings.json': { agent: { tool_permissions: permissions } },
});
const amp = (rules) => ({ '.amp/settings.json': { 'amp.permissions': rules } });
const bash = (action, cmd) => ({ tool: 'Bash', matches: { cmd }, action });
const KIRO_RULES = `rules:
  - capability: shell
    match: ["git *", "ls"]
    exclude: ["git commit *"]
    effect: allow
  - capability: shell
    match: ["git stash *"]
    effect: deny
`;

/** Each has an allow for git, which must be found. */
const CASES = [
  {
    agent: 'roo',
    files: {
      [SETTINGS]: {
        'roo-cline.allowedCommands': ['git', 'git stash list'],
        'roo-cline.deniedCommands': ['git stash'],
      },
    },
    allow: ['GIT log', 'gitk', 'git stash list'],
    ask: ['git log && make', 'git log > a'],
    deny: ['git stash drop', 'make; git stash'],
  },
  {
    agent: 'kilo',
    files: {
      'kilo.jsonc': {
        permission: { bash: { '*': 'ask', 'git *': 'allow', 'git stash *': 'deny' } },
      },
    },
    allow: ['git', 'git log'],
    ask: ['make'],
    deny: ['git stash'],
  },
  {
    agent: 'zed',
    files: zed({
      tools: {
        terminal: {
          default: 'deny',
          always_allow: [{ pattern: '^git\\b' }],
          always_confirm: [{ pattern: 'stash', case_sensitive: true }],
        },
      },
    }),
    allow: ['GIT log', 'git STASH'],
    ask: ['git stash'],
    deny: ['make'],
  },
  {
    agent: 'qwen',
    files: {
      '.qwen/settings.json': {
        permissions: { allow: ['Bash(git:*)', 'Edit'], ask: ['Shell(git stash *)'] },
        tools: { allowed: ['run_shell_command(ls)'], exclude: ['run_shell_command(ls -R)'] },
      },
    },
    allow: ['git log', 'ls -a'],
    ask: ['git stash', 'lsof'],
    deny: ['ls -R /'],
  },
  {
    agent: 'windsurf',
    files: {
      '~/.config/Windsurf/User/settings.json': {
        'windsurf.cascadeCommandsAllowList': ['git'],
        'windsurf.cascadeCommandsDenyList': ['git stash'],
      },
    },
    allow: ['git add -A'],
    ask: ['git stash', 'gitk'],
  },
  {
    agent: 'devin',
    files: {
      '.devin/config.json': { permissions: { allow: ['Exec(git)'], deny: ['Exec(sudo)'] } },
    },
    allow: ['git log'],
    deny: ['sudo ls'],
  },
  {
    agent: 'amp',
    files: amp([bash('reject', '/\\bstash\\b/'), bash('allow', ['git *', 'ls']), bash('ask', '*')]),
    allow: ['git log', 'ls'],
    ask: ['ls -a'],
    deny: ['git stash'],
  },
  {
    agent: 'kiro',
    files: { '~/.kiro/settings/permissions.yaml': KIRO_RULES },
    allow: ['git log'],
    ask: ['git commit -m a', 'ls -a'],
    deny: ['git stash drop'],
  },
  {
    agent: 'kiro',
    files: {
      [SETTINGS]: {
        'kiroAgent.trustedCommands': ['git *'],
        'kiroAgent.commandDenylist': ['stash'],
      },
    },
    allow: ['git', 'git log'],
    ask: ['git -C a stash'],
  },
];

for (const { agent, files, ...expected } of CASES) {
  describe(`the command list of ${agent} in ${Object.keys(files)}`, () => {
    it('decides as documented', () => {
      for (const [verdict, commands] of Object.entries(expected)) {
        for (const each of commands) {
          assert.equal(decide(agent, files, each).verdict, verdict, each);
        }
      }
    });

    it('is a finding, and drift, with a witness that runs', () => {
      const found = scan(files).findings.find(({ rule }) => rule === 'dangerous-grant');
      for (const { policy, risk, witness, detail } of [found, drift({}, files)[0]]) {
        assert.deepEqual([policy.agent.id, risk], [agent, 'high']);
        assert.equal(decide(agent, files, witness.command).verdict, 'allow');
        assert.match(detail, /documentation/);
      }
    });

    it('is the same in a stored baseline', () => {
      const [source] = load(files).sources;
      const stored = readSource({
        ...source,
        snapshot: true,
        text: JSON.stringify(snapshotOf(source)),
      });
      const identities = ({ grants }) => grants.map(({ identity }) => identity);
      assert.deepEqual(identities(stored), identities(source));
    });
  });
}

describe("the clients' ways to approve everything", () => {
  const cline = (state) => ({ '~/.cline/data/globalState.json': state });
  const rulesIn = (files) => scan(files).findings.map(({ rule, risk }) => `${rule} ${risk}`);

  it('are high as a switch', () => {
    for (const files of [
      zed({ default: 'allow' }),
      cline({ yoloModeToggled: true }),
      { '.qwen/settings.json': { tools: { approvalMode: 'yolo' } } },
      { '.amp/settings.jsonc': { 'amp.dangerouslyAllowAll': true } },
      { '~/.config/Windsurf/User/settings.json': { 'windsurf.autoExecutionPolicy': 'turbo' } },
    ]) {
      assert.deepEqual(rulesIn(files), ['safety-off high'], JSON.stringify(files));
    }
  });

  it('are high as a rule', () => {
    const agent = (config) => ({ '.kiro/agents/a.json': config });
    for (const files of [
      zed({ tools: { terminal: { default: 'allow' } } }),
      cline({ autoApprovalSettings: { actions: { executeAllCommands: true } } }),
      amp([{ tool: '*', action: 'allow' }]),
      agent({ allowedTools: ['fs_read', 'execute_bash'] }),
      agent({ toolsSettings: { shell: { allowedCommands: ['.*'] } } }),
      { '.qwen/settings.json': { tools: { allowed: ['run_shell_command'] } } },
      { 'a.code-workspace': { settings: { 'kilo-code.allowedCommands': ['*'] } } },
    ]) {
      assert.deepEqual(rulesIn(files), ['unrestricted high'], JSON.stringify(files));
    }
  });

  it('are not passed over as a rule in an unknown form', () => {
    assert.match(rulesIn(amp([{ tool: 'Bash', action: 'permit' }])).join(), /^not-audited/);
  });

  it('are not passed over as a regex that we cannot compile', () => {
    const terminal = { always_allow: [{ pattern: '(?P<all>.*)' }] };
    assert.match(rulesIn(zed({ tools: { terminal } })).join(), /^not-audited/);
  });
});

describe("another client's rules in VS Code's settings", () => {
  const both = (roo) => ({
    [SETTINGS]: {
      'chat.tools.terminal.autoApprove': { make: true },
      'roo-cline.allowedCommands': roo,
    },
  });

  it("bind that client alone, and Copilot's do not bind it", () => {
    const verdicts = (agent) =>
      ['make', 'tsc'].map((each) => decide(agent, both(['tsc']), each).verdict);
    assert.deepEqual([...verdicts('vscode'), ...verdicts('roo')], ['allow', 'ask', 'ask', 'allow']);
  });

  it("replace the user's list", () => {
    const own = { '~/.config/Code/User/settings.json': { 'roo-cline.allowedCommands': ['ls'] } };
    assert.equal(decide('roo', own, 'ls').verdict, 'allow');
    assert.equal(decide('roo', { ...own, ...both([]) }, 'ls').verdict, 'ask');
  });

  it('do not have a fault of the file told twice', () => {
    const files = { [SETTINGS]: '{ "roo-cline.allowedCommands": ["pwd"] oops' };
    assert.deepEqual(brief(scan(files)), ['unreadable medium 1']);
  });

  it('are guarded by the gate, shown by diff, and can be revoked', () => {
    const scratch = new Scratch(both(['tsc'])).commit();
    const content = JSON.stringify(both(['tsc', 'rm'])[SETTINGS]);
    const event = {
      cwd: scratch.project,
      tool_name: 'Write',
      tool_input: { file_path: SETTINGS, content },
    };
    const { stdout } = scratch.run(['hook', 'claude'], { input: JSON.stringify(event) });
    assert.match(stdout, /"ask".*Widens.*\+ rm/);

    scratch.write({ [SETTINGS]: content });
    assert.deepEqual(
      scratch.json('diff').findings.map(({ agent }) => agent),
      ['roo'],
    );
    const { id, agent } = scratch.json('scan').grants.find(({ text }) => text === 'rm');
    assert.equal(agent, 'roo');
    assert.match(scratch.run(['narrow', id]).stderr, /cannot write rules for Roo Code/);
    scratch.run(['revoke', id]);
    assert.deepEqual(JSON.parse(scratch.read(SETTINGS)), both(['tsc'])[SETTINGS]);
  });
});

describe('revoking the last pattern of a rule', () => {
  it('takes the rule along, which would otherwise match every command', () => {
    const scratch = new Scratch(amp([bash('allow', ['rm *']), bash('allow', 'ls')])).commit();
    scratch.run(['revoke', scratch.json('scan').grants[0].id]);
    assert.deepEqual(JSON.parse(scratch.read('.amp/settings.json'))['amp.permissions'], [
      bash('allow', 'ls'),
    ]);
  });
});

describe("the closing line, for a client's rules in VS Code's settings", () => {
  const ROO = { 'roo-cline.allowedCommands': ['git status'] };
  const textFor = (settings) => auditText(scan({ [SETTINGS]: settings }), { whenClean: 'Clean' });

  it('names the client, and VS Code only where that has grants too', () => {
    assert.match(textFor(ROO), /1 file \(Roo Code\)/);
    const both = { ...ROO, 'chat.tools.terminal.autoApprove': { make: true } };
    assert.match(textFor(both), /1 file \(VS Code Copilot, Roo Code\)/);
  });
});

describe("Windsurf's hooks", () => {
  it('are rated by their commands', () => {
    const hooks = { post_write_code: [{ command: HARMFUL }] };
    assert.deepEqual(brief(scan({ '.windsurf/hooks.json': { hooks } })), ['runs-command high 5']);
  });
});
