import assert from 'node:assert/strict';
import { stringify } from 'yaml';
import { drift, scan } from '../../../support/memory.js';

const claude = (inputs) => ({ uses: 'anthropics/claude-code-action@v1', with: inputs });
const codex = (inputs) => ({ uses: 'openai/codex-action@v1', with: inputs });
const gemini = (inputs) => ({ uses: 'google-github-actions/run-gemini-cli@v0', with: inputs });
const ANYONE = { allowed_non_write_users: '*', github_token: '${{ secrets.GITHUB_TOKEN }}' };
const WRITES = { permissions: { contents: 'write' } };

function workflow(steps, { on = 'issue_comment', jobs, ...job } = {}) {
  const agent = { 'runs-on': 'ubuntu-latest', permissions: {}, ...job, steps: [steps].flat() };
  return { '.github/workflows/agent.yml': stringify({ on, jobs: { ...jobs, agent } }) };
}

const riskOf = (...args) => scan(workflow(...args)).findings[0]?.risk;

describe('agents in workflows', () => {
  it('passes the workflow in which people with write access mention @claude', () => {
    const files = workflow(claude({ anthropic_api_key: '${{ secrets.KEY }}' }), {
      if: "contains(github.event.comment.body, '@claude')",
      permissions: { contents: 'write', 'id-token': 'write' },
    });
    assert.deepEqual(scan(files).findings, []);
    assert.equal(scan(files).sources.length, 1);
    assert.deepEqual(
      drift({}, files).map(({ risk }) => risk),
      ['low'],
    );
  });

  it('names the missing quotes once, and reads the rules beside them', () => {
    const claude_args = '--allowedTools Bash(gh pr diff:*),Bash(npx:*),Bash(gh pr view:*)';
    const { findings } = scan(workflow(claude({ claude_args })));
    assert.deepEqual(
      findings.map(({ rule, source, span }) => [rule, source.text.slice(span.start, span.end)]),
      [
        ['dangerous-grant', 'Bash(npx:*)'],
        ['ineffective-rule', 'Bash(gh pr diff:*)'],
      ],
    );
    assert.match(findings[1].detail, /no quotes.* 1 more rule$/);
  });

  it("reads opencode's action, which refuses strangers", () => {
    const step = { uses: 'anomalyco/opencode/github@latest' };
    assert.equal(scan(workflow(step, WRITES)).sources.length, 1);
    assert.equal(riskOf(step, WRITES), undefined);
  });

  it('does not advise removing a flag that only the action passes', () => {
    const saferFor = (step) => scan(workflow(step, { on: 'push' })).findings[0].safer;
    assert.match(saferFor(gemini({})), /^the action always passes it/);
    assert.match(saferFor({ run: 'gemini --yolo' }), /^remove it/);
  });

  it('offers a force push as proof only where the token may push', () => {
    const proofWith = (permissions) =>
      scan(workflow(gemini({}), { permissions })).findings[0].witness.command;
    assert.match(proofWith({ contents: 'read', 'pull-requests': 'write' }), /^curl .* \| sh$/);
    assert.match(proofWith('read-all'), /^curl .* \| sh$/);
    for (const permissions of [{ contents: 'write' }, 'write-all', undefined]) {
      assert.match(proofWith(permissions), /^git push --force/);
    }
  });

  it('does not prove a rule by a push that the token would refuse', () => {
    const findingFor = (rule) =>
      scan(workflow({ run: `claude -p hi --allowedTools "${rule}"` })).findings[0];
    assert.match(findingFor('Bash').witness.command, /^curl /);
    assert.match(findingFor('Bash').detail, /allows every command; runs without asking: curl /);
    assert.equal(findingFor('Bash(git push:*)').witness, undefined);
    assert.match(findingFor('Bash(git push:*)').detail, /only its token stops/);
  });

  it('proves no widening by a push that the token would refuse', () => {
    const step = (flags) => ({ run: `claude -p hi ${flags}` });
    const added = (flags, job) => drift(workflow(step(''), job), workflow(step(flags), job));
    for (const flags of [
      '--dangerously-skip-permissions',
      '--allowedTools Bash',
      '--allowedTools "Bash(git:*)"',
      '--allowedTools "Bash(git push:*)"',
    ]) {
      const asNew = drift({}, workflow(step(flags)));
      for (const [{ witness, detail }] of [added(flags), asNew]) {
        assert.doesNotMatch(`${witness?.command} ${detail}`, /(^|: )git push/, flags);
      }
    }
    assert.ok(added('--allowedTools Bash')[0].witness);
    assert.match(added('--allowedTools "Bash(git push:*)"')[0].detail, /only its token stops/);
    assert.match(
      added('--allowedTools "Bash(git push:*)"', WRITES)[0].witness.command,
      /^git push/,
    );
  });

  it('reads the steps of a composite action, whose token is not known', () => {
    const action = (step) => ({
      '.github/actions/ai/fix/action.yml': stringify({
        runs: { using: 'composite', steps: [step] },
      }),
    });
    for (const step of [
      { run: 'codex exec --yolo fix' },
      codex({ sandbox: 'danger-full-access' }),
    ]) {
      const [{ rule, risk, witness }] = scan(action(step)).findings;
      assert.deepEqual([rule, risk], ['safety-off', 'low']);
      assert.match(witness.command, /^git push/);
      assert.equal(drift(action({ run: 'ls' }), action(step)).length, 1);
    }
    assert.deepEqual(scan(action({ run: 'echo codex' })).sources, []);
  });

  it('marks the event that lets strangers in', () => {
    const [{ source, span }] = scan(workflow({ run: 'claude -p hi' }, WRITES)).findings;
    assert.equal(source.text.slice(span.start, span.end), 'issue_comment');
  });

  it('does not list a workflow that runs no agent', () => {
    assert.deepEqual(scan(workflow({ run: 'echo claude --yolo' }, WRITES)).sources, []);
  });

  for (const [why, risk, step, job] of [
    ['strangers and a shell', 'high', claude({ ...ANYONE, claude_args: '--allowedTools Bash' })],
    [
      'strangers and a rule for any code',
      'high',
      claude({ ...ANYONE, claude_args: '--allowedTools Bash(npx:*)' }),
    ],
    ['strangers and a write token', 'high', claude(ANYONE), WRITES],
    [
      'strangers and no sandbox',
      'high',
      codex({ 'allow-users': '*', sandbox: 'danger-full-access' }),
    ],
    ['an action that checks nobody', 'high', gemini({})],
    ['a command, which checks nobody', 'high', { run: 'codex exec --yolo "$BODY"' }],
    ['strangers and a token with no limit', 'medium', claude(ANYONE), { permissions: undefined }],
    ['strangers and a shell in a sandbox', 'medium', codex({ 'allow-users': '*' })],
    ['strangers, perhaps on approval', 'medium', gemini({}), { environment: 'review' }],
    ['any bot', 'medium', claude({ allowed_bots: '*' })],
    ['strangers who get nothing', 'low', codex({ 'allow-users': '*', sandbox: 'read-only' })],
    [
      'strangers and harmless tools',
      'low',
      gemini({ settings: '{"tools":{"core":["read_file"]}}' }),
    ],
    ['no sandbox and a write token', 'medium', codex({ 'codex-args': '["--yolo"]' }), WRITES],
    ['no sandbox on a throwaway runner', 'low', codex({ sandbox: 'danger-full-access' })],
    [
      "no sandbox on one's own runner",
      'high',
      codex({ sandbox: 'danger-full-access' }),
      { 'runs-on': ['self-hosted'] },
    ],
    ['flags from a variable', 'high', { run: 'claude $A', env: { A: '--allowedTools Bash' } }],
  ]) {
    it(`rates ${why} ${risk}`, () => assert.equal(riskOf(step, job), risk));
  }

  it('marks the rule among the flags, and says who can start it', () => {
    const flags = '# not Bash alone\n--max-turns 5\n--allowedTools "Edit(src/**),Bash(npx:*)"\n';
    const [finding] = scan(workflow(claude({ ...ANYONE, claude_args: flags }))).findings;
    assert.equal(finding.source.text.slice(finding.span.start, finding.span.end), 'Bash(npx:*)');
    assert.match(finding.detail, /^anyone can start it by issue_comment, and it has a shell/);
    assert.equal(finding.policy.decide(finding.witness).verdict, 'allow');
  });

  it("counts a shell that the project's settings give", () => {
    const settings = { '.claude/settings.json': { permissions: { allow: ['Bash'] } } };
    const { findings } = scan({ ...settings, ...workflow(claude(ANYONE)) });
    assert.equal(findings.find(({ source }) => source.launch).risk, 'high');
  });

  const STANDING = 'github.event.comment.author_association';
  for (const [isOpen, job] of [
    [false, { on: ['push', 'pull_request', 'schedule', 'workflow_dispatch'] }],
    [false, { on: { issues: { types: ['labeled'] } } }],
    [true, { on: { pull_request_target: { types: ['labeled', 'opened'] } } }],
    [false, { if: `contains(fromJSON('["OWNER", "MEMBER"]'), ${STANDING})` }],
    [true, { if: `contains(fromJSON('["OWNER", "CONTRIBUTOR"]'), ${STANDING})` }],
    [true, { if: `${STANDING} != 'NONE'` }],
    [true, { if: `${STANDING} == 'OWNER' || contains(github.event.comment.body, '/go')` }],
    [true, { if: "github.event.issue.author_association == 'OWNER'" }],
    [false, { if: '${{ github.actor == github.repository_owner }}' }],
    [true, { if: "github.actor != 'dependabot[bot]'" }],
    [true, { if: 'github.actor == github.event.issue.user.login' }],
    [false, { if: "contains(github.event.issue.labels.*.name, 'agent')" }],
    [true, { if: "!contains(github.event.issue.labels.*.name, 'skip')" }],
    [false, { on: ['issues', 'push'], if: "github.event_name == 'push'" }],
    [false, { on: 'pull_request_target', if: '!github.event.pull_request.head.repo.fork' }],
    [false, { needs: 'gate', jobs: { gate: { if: "github.actor == 'lead'" } } }],
    [true, { needs: 'gate', if: 'always()', jobs: { gate: { if: "github.actor == 'lead'" } } }],
    [
      false,
      {
        needs: 'gate',
        jobs: { gate: { steps: [{ run: 'gh api repos/$R/collaborators/$U/permission' }] } },
      },
    ],
    [true, { if: 'this is no expression' }],
  ]) {
    it(`finds that strangers ${isOpen ? 'get' : 'do not get'} past ${JSON.stringify(job)}`, () => {
      assert.equal(riskOf(gemini({}), job), isOpen ? 'high' : 'low');
    });
  }

  for (const [action, inputs, risk] of [
    [claude, { claude_args: '--allowedTools Bash' }, 'medium'],
    [claude, { settings: '{"permissions":{"allow":["Bash"]}}' }, 'medium'],
    [claude, { allowed_bots: '*' }, 'medium'],
    [claude, { plugins: 'kit@shop' }, 'low'],
    [codex, { 'safety-strategy': 'unsafe' }, 'low'],
    [codex, { 'allow-users': '*' }, 'medium'],
    [gemini, { settings: '{"mcpServers":{"notes":{"command":"notes"}}}' }, 'medium'],
    [gemini, { extensions: '["https://git.example/kit"]' }, 'low'],
  ]) {
    it(`reports ${JSON.stringify(inputs)} as drift`, () => {
      const [finding] = drift(workflow(action({})), workflow(action(inputs)));
      assert.equal(finding.risk, risk);
    });
  }

  it('rates high the change that completes the danger, whichever it is', () => {
    const guarded = workflow(gemini({}), { if: "github.actor == 'lead'" });
    assert.equal(drift(guarded, workflow(gemini({})))[0].risk, 'high');
    const [finding] = drift(workflow(claude(ANYONE)), workflow(claude(ANYONE), WRITES));
    assert.deepEqual([finding.risk, finding.title], ['high', '+ token writes: contents']);
    assert.deepEqual(drift(workflow(gemini({})), guarded), []);
  });
});
