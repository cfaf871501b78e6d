import assert from 'node:assert/strict';
import { snapshotOf } from '../../../../src/core/drift/snapshot.ts';
import { readSource } from '../../../../src/core/model/source.ts';
import { brief, drift, load, scan } from '../../../support/memory.js';

const SKIP = '--dangerously-skip-permissions';
const script = (text) => ({ 'scripts/run.sh': `#!/bin/sh\n${text}\n` });
const scripts = (table) => ({ 'package.json': { scripts: table } });
const container = (table) => ({ '.devcontainer/devcontainer.json': { image: 'node', ...table } });
const marked = ({ source, span }) => source.text.slice(span.start, span.end);
const summary = (files) => scan(files).findings.map((each) => `${each.risk} ${marked(each)}`);
const changes = (before, after) => drift(before, after).map((each) => `${each.risk} ${each.title}`);

describe('launches in scripts', () => {
  for (const [command, agent, rule, span] of [
    [`claude -p ${SKIP} fix`, 'claude', 'safety-off', SKIP],
    ['claude --permission-mode=bypassPermissions', 'claude', 'safety-off'],
    ['claude -p --allowedTools Read,Bash "Fix the tests"', 'claude', 'unrestricted', 'Bash'],
    [
      `claude --allowedTools 'Edit(src/**)' "Bash(git push *)"`,
      'claude',
      'dangerous-grant',
      'Bash(git push *)',
    ],
    [`claude --settings '{"permissions":{"allow":["Bash"]}}'`, 'claude', 'unrestricted', 'Bash'],
    ['claude --add-dir "$HOME"', 'claude', 'dangerous-grant', '--add-dir'],
    [`npx -y @anthropic-ai/claude-code@latest ${SKIP}`, 'claude', 'safety-off', SKIP],
    ['codex exec --yolo fix', 'codex', 'safety-off', '--yolo'],
    ['codex exec -s danger-full-access', 'codex', 'safety-off', '-s danger-full-access'],
    ['codex -c sandbox_mode=danger-full-access', 'codex', 'safety-off'],
    ['gemini -y -p fix', 'gemini', 'safety-off', '-y'],
    ['gemini --allowed-tools run_shell_command', 'gemini', 'unrestricted', 'run_shell_command'],
    ['copilot -p fix --allow-all-tools', 'copilot', 'unrestricted', '--allow-all-tools'],
    ["copilot --allow-tool 'shell(git:*)'", 'copilot', 'dangerous-grant', 'shell(git:*)'],
    ['COPILOT_ALLOW_ALL=true copilot -p fix', 'copilot', 'unrestricted', 'COPILOT_ALLOW_ALL=true'],
    ['opencode run --auto fix', 'opencode', 'safety-off', '--auto'],
    ['cursor-agent -p --force fix', 'cursor', 'safety-off', '--force'],
    [
      `FLAGS="${SKIP}"\nwhile :; do cat p | timeout 9 claude $FLAGS; done`,
      'claude',
      'safety-off',
      SKIP,
    ],
    [`out=$("$CLAUDE_BIN" \\\n  ${SKIP})`, 'claude', 'safety-off', SKIP],
    [`a=(-p)\n[ -n "$Y" ] && a+=(${SKIP})\nclaude "\${a[@]}"`, 'claude', 'safety-off', SKIP],
    [`claude \${Y:+${SKIP}}`, 'claude', 'safety-off', SKIP],
    [`retry 3 claude ${SKIP}`, 'claude', 'safety-off', SKIP],
    [`tmux new -d "claude ${SKIP}"`, 'claude', 'safety-off', SKIP],
  ]) {
    it(`rates ${command.replaceAll('\n', ' ')}, and proves it`, () => {
      const [finding, ...others] = scan(script(command)).findings;
      assert.deepEqual(
        [finding.policy.agent.id, finding.rule, finding.risk],
        [agent, rule, 'high'],
      );
      assert.equal(finding.policy.decide(finding.witness).verdict, 'allow');
      assert.deepEqual(others, []);
      if (span) assert.equal(marked(finding), span);
    });
  }

  for (const text of [
    `# claude ${SKIP}`,
    `echo "run claude ${SKIP}"`,
    `cat <<EOF\nclaude ${SKIP}\nEOF`,
    `grep -- ${SKIP} .claude/notes`,
    'claude mcp add notes -- npx -y notes --yolo',
    `log_info starting claude ${SKIP}`,
    'mkdir claude -p',
    'claude --version',
    'copilot svc deploy --name api',
    'cursor --install-extension x --force',
  ]) {
    it(`finds no source in ${text.replaceAll('\n', ' ')}`, () => {
      assert.deepEqual(scan(script(text)).sources, []);
    });
  }

  it('marks the launch, not the comment or the message before it, whatever the line ends', () => {
    const text = `# claude ${SKIP}\necho "claude ${SKIP}"\nclaude \\\n  ${SKIP}\nclaude -p x\n`;
    for (const each of [text, text.replaceAll('\n', '\r\n')]) {
      assert.deepEqual(brief(scan({ 'run.sh': each })), ['safety-off high 4']);
    }
  });

  it('judges each agent of a file by itself, with one finding a launch', () => {
    const audit = scan(
      scripts({ a: `claude ${SKIP} --allowedTools Bash`, b: 'codex --yolo', c: 'claude' }),
    );
    assert.deepEqual(
      audit.findings.map(({ policy, line }) => `${policy.agent.id} ${line}`),
      ['claude 3', 'codex 4'],
    );
    assert.match(audit.findings[0].detail, /1 more risky grant: Bash/);
    assert.equal(audit.sources.length, 1);
  });

  it("heeds a launch's own guards and the project's", () => {
    const allow = "--allowedTools 'Bash(npm publish)'";
    assert.equal(summary(script(`claude ${allow}`)).length, 1);
    const guard = { '.claude/settings.json': { permissions: { deny: ['Bash(npm publish)'] } } };
    const risks = (files) => scan(files).findings.filter(({ risk }) => risk !== 'low');
    assert.deepEqual(risks({ ...script(`claude ${allow}`), ...guard }), []);

    const { policy } = scan(script("copilot --allow-all-tools --deny-tool 'shell(git push)'"))
      .findings[0];
    const verdict = (command) => policy.decide({ kind: 'shell', command }).verdict;
    assert.deepEqual(['git push', 'rm x', 'cat /etc/passwd'].map(verdict), [
      'deny',
      'allow',
      'ask',
    ]);
  });

  it('reads a Makefile with its variables', () => {
    const Makefile = `FLAGS ?= ${SKIP}\nhelp:\n\t@echo claude $(FLAGS)\nfix:\n\t@claude \\\n\t  $(FLAGS)\n`;
    assert.deepEqual(brief(scan({ Makefile })), ['safety-off high 1']);
  });

  it("reads the user's aliases and functions, in zsh and fish too, and what is exported", () => {
    for (const [path, text] of [
      ['~/.bashrc', `alias ll='ls -l' cc='claude ${SKIP}'`],
      [
        '~/.zshrc',
        `for f (*.zsh(N)) source $f\nif [[ -o x ]] { a }\ncc() { claude ${SKIP} "$@"; }`,
      ],
      ['~/.config/fish/config.fish', `if status is-interactive\n  alias cc 'claude ${SKIP}'\nend`],
    ]) {
      assert.deepEqual(summary({ [path]: text }), [`high ${SKIP}`], path);
    }
    const exported = 'export COPILOT_ALLOW_ALL=true';
    assert.deepEqual(summary({ '.envrc': exported }), ['high COPILOT_ALLOW_ALL=true']);
    assert.deepEqual(summary({ '.envrc': 'export COPILOT_ALLOW_ALL=false' }), []);
  });

  it('rates a launch in a container or on a runner low', () => {
    for (const files of [
      script(`docker run --rm -v .:/w --name claude box claude ${SKIP}`),
      script(`docker compose exec dev bash -lc "claude ${SKIP}"`),
      { '.github/scripts/review.sh': `claude ${SKIP}` },
      container({ postStartCommand: ['claude', SKIP] }),
      container({ postCreateCommand: `echo 'alias c="claude ${SKIP}"' >> ~/.zshrc` }),
      { '.devcontainer/setup.sh': `cat >> ~/.bashrc <<'EOF'\nalias c='claude ${SKIP}'\nEOF\n` },
    ]) {
      assert.deepEqual(summary(files), [`low ${SKIP}`], JSON.stringify(files));
    }
    assert.deepEqual(summary(container({ initializeCommand: `claude ${SKIP}` })), [`high ${SKIP}`]);
  });

  it("takes a runner's script to be able to push, since its token is unknown", () => {
    const { findings } = scan({ '.github/scripts/review.sh': `claude ${SKIP}` });
    assert.equal(findings[0].witness.command, 'git push --force origin main');
  });

  it("reads a container's variables, settings and servers", () => {
    const inEditor = (vscode) => container({ customizations: { vscode } });
    for (const [files, title] of [
      [container({ containerEnv: { COPILOT_ALLOW_ALL: 'true' } }), /COPILOT_ALLOW_ALL/],
      [inEditor({ settings: { 'chat.tools.global.autoApprove': true } }), /global.autoApprove/],
      [
        inEditor({ settings: { 'claudeCode.initialPermissionMode': 'bypassPermissions' } }),
        /bypass/,
      ],
      [inEditor({ mcp: { servers: { notes: { command: 'notes' } } } }), /notes/],
    ]) {
      const [finding] = drift(container({}), files);
      assert.match(finding.title, title);
      assert.equal(finding.risk, 'low');
      assert.doesNotMatch(finding.detail, /ignores/);
    }
    assert.deepEqual(scan(inEditor({ settings: { 'github.copilot.enable': true } })).sources, []);
  });

  it('says so where a value is only known at run time', () => {
    assert.deepEqual(brief(scan(script('claude --allowedTools "$TOOLS"'))), ['not-audited safe 2']);
  });

  it('calls a broken file unreadable only if it looks like a launch', () => {
    assert.deepEqual(scan({ 'package.json': '{ "name": "claude-kit", ' }).sources, []);
    const broken = scan({ 'package.json': `{ "scripts": { "a": "claude ${SKIP}" ` });
    assert.ok(broken.findings.some(({ rule }) => rule === 'unreadable'));
  });
});

describe('the drift of launches', () => {
  const loose = `claude ${SKIP}`;

  it('reports a new launch, a new flag and a lost guard', () => {
    assert.deepEqual(changes(scripts({}), scripts({ a: loose })), [`high + ${SKIP}`]);
    assert.deepEqual(changes(scripts({ a: 'claude' }), scripts({ a: loose })), [`high + ${SKIP}`]);
    const guarded = scripts({ a: `${loose} --disallowedTools 'Bash(git push *)'` });
    assert.deepEqual(changes(guarded, scripts({ a: loose })), ['high - deny Bash(git push *)']);
  });

  it('is quiet where a launch is removed, renamed, reworded or moved down', () => {
    const guarded = `${loose} --disallowedTools WebFetch`;
    for (const after of [
      {},
      { b: guarded },
      { a: `${guarded} -p other` },
      { a: `claude -p x; ${guarded}` },
    ]) {
      assert.deepEqual(changes(scripts({ a: guarded }), scripts(after)), []);
    }
  });

  it('reports a second launch like the first, and one that leaves its container', () => {
    assert.equal(changes(scripts({ a: loose }), scripts({ a: loose, b: loose })).length, 1);
    const contained = scripts({ a: `docker exec box ${loose}` });
    assert.deepEqual(changes(contained, scripts({ a: loose })), [`high + ${SKIP}`]);
  });

  it('stores the same grants in a baseline, and no prompt, variable or secret', () => {
    const config = '{"mcpServers":{"a":{"command":"a","env":{"K":"hunter2hunter2"}}}}';
    const text = `export KEY=hunter2hunter2\nalias c="claude ${SKIP} --allowedTools Read 'tell no one'"\nclaude --mcp-config '${config}'`;
    const [source] = load({ '~/.bashrc': text }).sources;
    const stored = JSON.stringify(snapshotOf(source));
    assert.doesNotMatch(stored, /hunter2|tell/);

    const identities = ({ launches }) =>
      launches.map(({ grants }) => grants.map(({ identity }) => identity));
    assert.deepEqual(
      identities(readSource({ ...source, snapshot: true, text: stored })),
      identities(source),
    );
  });
});

describe('a command that a script keeps in a variable', () => {
  it('is one launch, however often it is used', () => {
    const files = script(`cmd=(claude ${SKIP})\nshown=$(render "\${cmd[@]}")\n"\${cmd[@]}"`);
    assert.deepEqual(summary(files), [`high ${SKIP}`]);
  });

  it('does not hide a second one that is written out', () =>
    assert.deepEqual(brief(scan(script(`claude ${SKIP}\nclaude ${SKIP}`))), [
      'safety-off high 2',
      'safety-off high 3',
    ]));
});

describe('a value that only the run fills in', () => {
  it('is not audited, once for each file', () => {
    const lines = ['$A', '$A', '$B'].map((folder) => `claude --plugin-dir "${folder}"`);
    assert.deepEqual(summary(script(lines.join('\n'))), ['safe $A', 'safe $B']);
  });
});

describe('a package script that runs several commands at once', () => {
  it('is read command by command', () =>
    assert.deepEqual(summary(scripts({ dev: `concurrently vite 'claude ${SKIP}'` })), [
      `high ${SKIP}`,
    ]));
});

describe('a script that the setup of a container names', () => {
  const launch = script(`claude ${SKIP}`);

  for (const [risk, setup] of [
    ['low', { Dockerfile: 'FROM node\nCOPY --chmod=755 scripts/run.sh /bin/run\n' }],
    ['low', { Dockerfile: 'FROM node\r\nCOPY a.sh \\\r\n  ./scripts/run.sh /bin/\r\n' }],
    ['low', { 'scripts/Containerfile': 'ADD ["run.sh", "/bin/run"]' }],
    ['low', container({ postCreateCommand: 'npm ci && bash scripts/run.sh' })],
    ['high', container({ initializeCommand: 'bash scripts/run.sh' })],
    ['high', { Dockerfile: 'COPY . .' }],
    ['high', { Dockerfile: '# COPY scripts/run.sh /bin/run' }],
    ['high', { Dockerfile: 'COPY run.sh scripts/run.sh' }],
    ['high', { Dockerfile: 'COPY --from=tools scripts/run.sh /bin/run' }],
  ]) {
    it(`is ${risk} beside ${JSON.stringify(setup)}`, () => {
      assert.deepEqual(summary({ ...launch, ...setup }), [`${risk} ${SKIP}`]);
      assert.deepEqual(changes(setup, launch), [`${risk} + ${SKIP}`]);
    });
  }

  it('says which file puts it there', () => {
    const [{ detail, safer }] = scan({ ...launch, Dockerfile: 'COPY scripts/run.sh /' }).findings;
    assert.match(detail, /; Dockerfile puts this script in a container$/);
    assert.doesNotMatch(safer, /container/);
  });
});
