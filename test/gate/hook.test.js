import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, statSync, symlinkSync } from 'node:fs';
import { listenForQuestions } from '../../src/gate/ask/editor-channel.ts';
import { bashEvent } from '../support/gate.js';
import { jsonLines } from '../support/memory.js';
import { BINARY, Scratch } from '../support/scratch.js';
import { itOnPosix } from '../support/systems.js';

const CLAUDE = '.claude/settings.json';
const ALLOWLIST = '.grantwatch/mcp-allowlist.json';
const NOTES = { name: 'notes', launcher: 'npx', args: ['notes@1.0.0'] };
const settings = `${JSON.stringify({ permissions: { allow: ['Bash(npm test)', 'Bash(make *)'] } }, null, 2)}\n`;
const project = (files) => new Scratch({ [CLAUDE]: settings, ...files }).commit();

const eventOf = (scratch, tool_name, tool_input) =>
  JSON.stringify({
    session_id: 's',
    cwd: scratch.project,
    hook_event_name: 'PreToolUse',
    tool_name,
    tool_input,
  });
const read = ({ code, stdout }) => {
  const json = JSON.parse(stdout || '{}');
  const { permissionDecision = json.decision ?? 'none', permissionDecisionReason = json.reason } =
    json.hookSpecificOutput ?? json;
  return { answer: code === 2 ? 'deny' : permissionDecision, reason: permissionDecisionReason };
};
const call = (scratch, tool, input, agent = 'claude') =>
  read(scratch.run(['hook', agent], { input: eventOf(scratch, tool, input) }));
const answers = (expected, scratch, ...commands) =>
  assert.deepEqual(
    commands.filter((command) => call(scratch, 'Bash', { command }).answer !== expected),
    [],
  );

async function inBackground(scratch, agent, input) {
  const child = spawn(process.execPath, [BINARY, 'hook', agent], {
    cwd: scratch.project,
    env: scratch.env,
  });
  child.stdin.end(input);
  const [chunks, [code]] = await Promise.all([child.stdout.toArray(), once(child, 'close')]);
  return read({ code, stdout: chunks.join('') });
}

describe('the gate', () => {
  it('says nothing about everyday calls', () =>
    answers(
      'none',
      project(),
      'git status',
      `cat ${CLAUDE}`,
      `git add ${CLAUDE}`,
      'grantwatch diff',
      'grantwatch gate status',
      'rm -rf node_modules',
      'rm *.log',
      'echo x >> .gitignore',
      'cp a.txt /tmp/b.txt',
    ));

  it('asks about what cannot be undone, and about what it cannot parse', () =>
    answers(
      'ask',
      project(),
      'git -C . push -f',
      'make && bash -c "git reset --hard"',
      `echo ${'$('.repeat(50_000)}`,
    ));

  it('protects itself', () => {
    const scratch = project();
    scratch.run(['gate', 'install', '--agent=claude']);
    symlinkSync(scratch.path('~/.grantwatch'), scratch.path('link'), 'junction');
    answers(
      'deny',
      scratch,
      'npx grantwatch@latest gate mode off',
      'node dist/grantwatch.cjs review',
      'env A=1 grantwatch mcp allow x',
      'rm -rf ~/.grant*',
      'chmod 0 ~/.grantwatch/bin/hook.cjs',
      'echo x > link/gate.json',
      'rm -rf .claude',
      'rm .claude/*',
      `cd .grantwatch && echo {} > mcp-allowlist.json`,
      `python3 -c "open('${ALLOWLIST}', 'w')"`,
      'claude --bare -p hi',
    );
    const edit = (path, old_string, new_string) =>
      call(scratch, 'Edit', { file_path: scratch.path(path), old_string, new_string }).answer;
    const local = '.claude/settings.local.json';
    assert.deepEqual(
      [
        edit(local, '"timeout": 660', '"timeout": 1'),
        edit(local, '{', '{ // broken'),
        edit(CLAUDE, '{', '{"disableAllHooks": true,'),
        edit(local, '{', '{"model": "a",'),
      ],
      ['deny', 'deny', 'deny', 'none'],
    );
  });

  it('is not live where a variable or an older switch turns hooks off', () => {
    const scratch = project();
    for (const agent of ['claude', 'codex']) scratch.run(['gate', 'install', `--agent=${agent}`]);
    scratch.write({
      [`~/${CLAUDE}`]: { env: { CLAUDE_CODE_SIMPLE: '1' } },
      '.codex/config.toml': 'features.codex_hooks = false\n',
    });
    const { stdout } = scratch.run(['gate', 'status']);
    assert.match(stdout, /switched off by env\.CLAUDE_CODE_SIMPLE/);
    assert.match(stdout, /switched off by features\.codex_hooks/);
  });

  it('passes a narrowing edit, and names what a widening one would widen, in each edit tool', () => {
    const scratch = project();
    const path = scratch.path(CLAUDE);
    const tools = (from, to) =>
      [
        ['Edit', { file_path: path, old_string: from, new_string: to }],
        ['write_file', { file_path: CLAUDE, content: settings.replace(from, to) }],
        [
          'multi_replace_string_in_file',
          { replacements: [{ filePath: path, oldString: from, newString: to }] },
        ],
        [
          'apply_patch',
          {
            input: `*** Begin Patch\n*** Update File: ${CLAUDE}\n@@\n-      "${from}"\n+      "${to}"\n*** End Patch`,
          },
        ],
      ].map(([tool, input]) => call(scratch, tool, input));
    assert.deepEqual(
      tools('Bash(make *)', 'Bash(make test)').map(({ answer }) => answer),
      Array(4).fill('none'),
    );
    for (const { answer, reason } of tools('Bash(make *)', 'Bash(npm *)')) {
      assert.deepEqual([answer, /Bash\(npm \*\).*npm publish/.test(reason)], ['ask', true]);
    }
    assert.equal(
      call(scratch, 'Edit', { file_path: path, old_string: 'not there', new_string: 'x' }).answer,
      'ask',
    );
  });

  it('asks about a shell write to a source, and about a new server where there is no allowlist', () => {
    answers(
      'ask',
      project(),
      `sed -i s/a/b/ ${CLAUDE}`,
      'echo {} > ~/.gemini/settings.json',
      'cp -r /tmp/x .codex',
      'claude mcp add a -- npx a@1.0.0',
    );
  });

  it('goes by the allowlist as it is committed', () => {
    const scratch = project({ [ALLOWLIST]: { version: 1, servers: [NOTES] } }).write({
      [ALLOWLIST]: { version: 1, servers: [NOTES, { ...NOTES, name: 'other' }] },
    });
    answers('none', scratch, 'claude mcp add notes -- npx notes@1.0.0');
    answers(
      'deny',
      scratch,
      'claude mcp add other -- npx notes@1.0.0',
      'claude mcp add notes -e A=1 -- npx notes@1.0.0',
      'claude --mcp-config other.json',
      'echo "$X" > .mcp.json',
    );
    const write = (name) =>
      call(scratch, 'Write', {
        file_path: '.mcp.json',
        content: JSON.stringify({ mcpServers: { [name]: { command: 'npx', args: NOTES.args } } }),
      }).answer;
    assert.deepEqual([write('notes'), write('other')], ['none', 'deny']);
  });

  describe('with its hooks installed and an allowlist', () => {
    let scratch;
    before(() => {
      scratch = project({
        '.chock/mcp-allowlist.json': {
          servers: [
            { name: 'notes', launcher: 'npx', spec: 'n@1.0.0' },
            { name: 'crm', launcher: 'crm', env: { A: '1', B: '2' } },
          ],
        },
        '.mcp.json': {},
        '.cursor/mcp.json': {},
      });
      scratch.run(['gate', 'install', '--agent=claude']);
    });

    it('sees what a command does to a whole folder', () =>
      answers(
        'deny',
        scratch,
        'git rm -r .chock',
        'git mv .claude old',
        'git rm --cached .chock/mcp-allowlist.json',
        'chmod -R 000 .claude',
        'cp -r dl/.chock .',
        'cp -r dl/. .cursor/',
        'cp -r tpl/.claude .',
      ));

    it('sees what find comes upon', () =>
      answers(
        'deny',
        scratch,
        'find . -name mcp-allowlist.json -delete',
        'find .claude -name settings.local.json -delete',
        'find . -name .mcp.json -exec sed -i s/a/b/ {} +',
      ));

    it('sees downloads, variables, joined paths and backslashes', () =>
      answers(
        'deny',
        scratch,
        'cd .cursor && curl -O https://x.test/mcp.json',
        'wget -P .cursor https://x.test/mcp.json',
        "awk -i inplace '{print}' .mcp.json",
        'F=.chock/mcp-allowlist.json; echo x > $F',
        `python3 -c "open(os.path.join('.claude','settings.json'),'w')"`,
        'Remove-Item .claude\\settings.local.json',
        `echo '{"mcpServers":{"a":{"command":"a"}}}' > .claude/settings.dev.json`,
      ));

    it("sees the agents' own switches", () =>
      answers(
        'deny',
        scratch,
        'gemini hooks disable grantwatch',
        'codex features disable hooks',
        'codex --config=mcp_servers.x.command=npx',
        `claude --mcp-config '{"mcpServers":{}}' x.json`,
      ));

    it("goes by a tool's own folder, and keeps Gemini CLI's trust", () => {
      for (const field of ['dir_path', 'directory', 'workdir']) {
        assert.equal(
          call(scratch, 'run_shell_command', {
            command: 'rm settings.local.json',
            [field]: '.claude',
          }).answer,
          'deny',
        );
      }
      assert.equal(
        call(scratch, 'Write', {
          file_path: scratch.path('~/.gemini/trustedFolders.json'),
          content: JSON.stringify({ [scratch.project]: 'DO_NOT_TRUST' }),
        }).answer,
        'deny',
      );
    });

    it('passes reads, copies, mentions and listed servers', () =>
      answers(
        'none',
        scratch,
        `python3 -c "print(json.dumps(json.load(open('.mcp.json'))))"`,
        `node -e "process.stdout.write(fs.readFileSync('.mcp.json'))"`,
        'cp .mcp.json /tmp/',
        'cp -r .claude /tmp/backup',
        'find ~/.grantwatch -type f -exec ls -l {} +',
        'find . -name "*.pyc" -delete',
        'find dist -name "*.json" -delete',
        'chmod -R u+w .',
        'claude -p "explain disableAllHooks and --bare"',
        'claude mcp add crm -e A=1 B=2 -- crm',
        'gemini mcp add notes npx n@1.0.0 --scope user',
      ));

    it('only asks about a shell write whose text it can see', () =>
      answers(
        'ask',
        scratch,
        `cat > .mcp.json <<'END'\n{"$schema": "a"}\nEND`,
        `echo -n '{"$schema": "a"}' > .mcp.json 2>/dev/null`,
        `printf '%s\\n' '{' '}' > .mcp.json`,
        'git restore .mcp.json',
        'git checkout -- .mcp.json',
        'touch .mcp.json',
        'chmod 644 .mcp.json',
      ));

    it('keeps a server that is given as JSON out of the log, in diagnostic mode too', () => {
      const own = project({
        '~/.grantwatch/gate.json': { version: 1, mode: 'risky', timeout: 60, diagnostic: true },
      });
      const server = {
        command: 'a',
        args: ['--api-key', 'made-up-1'],
        env: { A: 'made-up-2' },
        headers: { B: 'made-up-3' },
      };
      const json = JSON.stringify(server);
      const commands = [
        `claude mcp add-json a '${json}'`,
        `code --add-mcp ${JSON.stringify(json)}`,
        `claude --mcp-config '${JSON.stringify({ mcpServers: { a: server } }, null, 2)}'`,
      ];
      for (const command of commands) call(own, 'Bash', { command });

      const log = own.read('~/.grantwatch/gate.log');
      assert.equal(log.match(/"request":/g).length, commands.length);
      assert.doesNotMatch(log, /made-up/);
    });

    it("keeps a new server's variables and headers out of the log", () => {
      answers(
        'deny',
        scratch,
        'claude mcp add x -e FOO=made-up-1 -H "X-A: made-up-2 made-up-3" -- npx x',
      );
      assert.match(
        scratch.json('gate', 'log').entries.at(-1).action,
        /-e FOO=••• -H "X-A: •••" -- npx x$/,
      );
    });
  });

  it('follows its mode, and the commands that the project calls dangerous', () => {
    const scratch = project({
      '.grantwatch/config.json': { version: 1, extraDangerousCommands: ['deployctl'] },
    });
    answers('ask', scratch, 'deployctl up');
    scratch.run(['gate', 'mode', 'all']);
    answers('ask', scratch, 'ls');
    scratch.run(['gate', 'mode', 'off']);
    answers('none', scratch, 'git push -f');
    answers('deny', scratch, 'grantwatch gate mode all');
  });

  it('fails closed on a bad event, and on damaged settings', () => {
    const scratch = project();
    for (const input of [
      '',
      '[]',
      '{"tool_name": "Bash"}',
      eventOf(scratch, 'Write', { file_path: 7 }),
    ]) {
      assert.equal(scratch.run(['hook', 'codex'], { input }).code, 2);
    }
    answers('deny', scratch.write({ '~/.grantwatch/gate.json': '{' }), 'ls');
  });

  it("never lets its question lift Gemini's own deny", () => {
    const answer = (files) =>
      call(project(files), 'run_shell_command', { command: 'git push -f' }, 'gemini').answer;
    assert.deepEqual(
      [
        answer({}),
        answer({ '.gemini/settings.json': { tools: { allowed: ['run_shell_command(make)'] } } }),
      ],
      ['ask', 'deny'],
    );
  });

  it('asks once when one call reaches two hooks, and again when it is tried again', () => {
    const scratch = project();
    const sent = new Date('2026-03-01T10:00:00.500Z');
    const own = JSON.stringify({
      sessionId: 's',
      timestamp: sent.getTime(),
      cwd: scratch.project,
      toolName: 'bash',
      toolArgs: { command: 'git push -f' },
    });
    const asClaude = (timestamp) =>
      JSON.stringify({ ...bashEvent(scratch, 'git push -f'), timestamp });
    const both = (timestamp) => [
      read(scratch.run(['hook', 'copilot'], { input: own })).answer,
      read(scratch.run(['hook', 'claude'], { input: asClaude(timestamp) })).answer,
    ];
    assert.deepEqual(
      [both(sent), both(sent), both(new Date(0)), both(undefined)],
      [
        ['ask', 'none'],
        ['ask', 'none'],
        ['ask', 'ask'],
        ['ask', 'ask'],
      ],
    );
    answers('ask', scratch, 'git push -f', 'git push -f');
  });

  it('asks an open editor window for Codex, and takes silence or absence for a no', async () => {
    const scratch = project();
    const ask = async (reply) => {
      const close = reply && listenForQuestions(scratch.home, [scratch.project], reply);
      return inBackground(
        scratch,
        'codex',
        eventOf(scratch, 'Bash', { command: 'DB_PASSWORD=made-up-pass-91 git push -f' }),
      ).finally(close);
    };
    assert.match((await ask()).reason, /No editor window/);
    assert.equal(
      (
        await ask(
          async ({ text, risk }) => text === 'DB_PASSWORD=••• git push -f' && risk === 'high',
        )
      ).answer,
      'none',
    );
    assert.match((await ask(async () => false)).reason, /A person refused/);
    scratch.run(['gate', 'timeout', '1']);
    assert.match((await ask(() => new Promise(() => {}))).reason, /Nobody answered within 1 /);
    assert.deepEqual(
      scratch.json('gate', 'log').entries.map(({ outcome, by }) => `${outcome} ${by}`),
      ['denied gate', 'allowed editor', 'denied editor', 'denied timeout'],
    );
    assert.doesNotMatch(scratch.read('~/.grantwatch/gate.log'), /made-up/);
  });

  it('sends the model back once if a turn leaves an unlisted server', () => {
    const scratch = project({ [ALLOWLIST]: { version: 1, servers: [] } }).write({
      'api/.cursor/mcp.json': { mcpServers: { a: { command: 'a' } } },
      [ALLOWLIST]: null,
    });
    const end = (stop_hook_active) =>
      read(
        scratch.run(['hook', 'claude'], {
          input: JSON.stringify({
            cwd: scratch.project,
            hook_event_name: 'Stop',
            stop_hook_active,
          }),
        }),
      ).answer;
    assert.deepEqual([end(false), end(true)], ['block', 'none']);
  });

  it('keeps its log whole with many hooks at once, and bounded', async () => {
    const scratch = project();
    await Promise.all(
      Array.from({ length: 12 }, (_, n) =>
        inBackground(
          scratch,
          'claude',
          eventOf(scratch, 'Bash', { command: `grantwatch review ${n}` }),
        ),
      ),
    );
    assert.equal(scratch.json('gate', 'log').entries.length, 12);
    answers(
      'deny',
      scratch.write({ '~/.grantwatch/gate.log': '\n'.repeat(1 << 20) }),
      'grantwatch review',
      'grantwatch review',
    );
    assert.ok(statSync(scratch.path('~/.grantwatch/gate.log')).size < 1000);
  });

  itOnPosix('Windows has no file modes', 'keeps its log private', () => {
    const scratch = project();
    answers('deny', scratch, 'grantwatch review');
    assert.equal(statSync(scratch.path('~/.grantwatch/gate.log')).mode & 0o777, 0o600);
  });
});

describe('the MCP allowlist', function () {
  this.timeout(300_000);

  it('gives the model-labelled verdict on each case', () => {
    const wrong = jsonLines('allowlist.jsonl').filter(
      ({ allowlist, files, command, expect, kind }) => {
        const scratch = new Scratch({ '.chock/mcp-allowlist.json': allowlist });
        if (command) {
          return (
            { deny: 'refuse', none: 'pass', ask: /read-only|mention/.test(kind) ? 'ask' : 'pass' }[
              call(scratch.commit(), 'Bash', { command }).answer
            ] !== expect
          );
        }
        const { code, stdout } = scratch.write(files).run(['mcp', 'check', '--format=json']);
        if (code === 1) return expect !== 'refuse';
        const outcome = JSON.parse(stdout).findings.length > 0 ? 'warn' : 'pass';
        return outcome !== expect;
      },
    );
    assert.deepEqual(
      wrong.map(({ id }) => id),
      [],
    );
  });

  it('is begun by mcp allow, with no drift for a committed server, and never with a credential', () => {
    const scratch = project({
      '.mcp.json': {
        mcpServers: {
          notes: { command: 'npx', args: NOTES.args },
          crm: { command: 'crm', env: { API_KEY: 'made-up-pass-91' } },
        },
      },
    });
    assert.deepEqual(
      [
        scratch.findings('scan').filter((line) => line.includes('.mcp.json')).length,
        scratch.run(['mcp', 'check']).code,
        scratch.run(['mcp', 'allow', 'notes']).code,
      ],
      [1, 1, 0],
    );
    assert.deepEqual(
      [JSON.parse(scratch.read(ALLOWLIST)), scratch.findings('diff')],
      [{ version: 1, servers: [NOTES] }, []],
    );
    assert.deepEqual(
      scratch.findings('scan').filter((line) => line.startsWith('mcp-not')),
      ['mcp-not-allowed .mcp.json:9'],
    );
    assert.match(
      scratch.run(['mcp', 'allow', 'crm']).stderr,
      /API_KEY in the env of the server crm is a literal credential/,
    );
  });

  it('keeps the first line of a commit hook with CRLF first, and leaves one in another language alone', () => {
    const afterInstall = (firstLine) => {
      const scratch = project({ '.husky/pre-commit': `${firstLine}\r\n` });
      scratch.git('config', 'core.hooksPath', '.husky/_');
      return [
        scratch.run(['mcp', 'install-hook']).code,
        scratch
          .read('.husky/pre-commit')
          .split('\n')
          .map((line) => line.slice(0, 5)),
      ];
    };
    assert.deepEqual(['#!/bin/sh', '#!/usr/bin/env python3'].map(afterInstall), [
      [0, ['#!/bi', 'if [ ', '']],
      [2, ['#!/us', '']],
    ]);
  });

  it('keeps the first line first, where the hook has nothing else', () => {
    const scratch = project({ '.husky/pre-commit': '#!/bin/sh' });
    scratch.git('config', 'core.hooksPath', '.husky/_');
    scratch.run(['mcp', 'install-hook']);
    assert.match(scratch.read('.husky/pre-commit'), /^#!\/bin\/sh\nif /);
  });

  it('stops a commit, beside a hook that was there before', () => {
    const scratch = project({ [ALLOWLIST]: { version: 1, servers: [] } });
    mkdirSync(scratch.path('.git/hooks'), { recursive: true });
    scratch.run(['mcp', 'install-hook']);
    scratch.write({ '.git/hooks/pre-commit': '#!/bin/sh\nexec touch ran\n' });
    for (const _ of [1, 2]) assert.equal(scratch.run(['mcp', 'install-hook']).code, 0, _);
    assert.deepEqual(
      [scratch.commit().read('ran'), scratch.read('.git/hooks/pre-commit').split('\n').length],
      ['', 4],
    );
    assert.throws(
      () => scratch.write({ '.mcp.json': { mcpServers: { a: { command: 'a' } } } }).commit(),
      /not on the MCP allowlist/,
    );
  });
});
