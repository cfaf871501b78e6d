// The lines that `gate install` writes, in a real sh and a real PowerShell. A script stands in for
// the launcher, so that what crosses the shell can be seen.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { powerShell } from '../../../scripts/tools.mjs';
import { hookCommands, ownCommand } from '../../../src/core/agents/own-hook.ts';
import { gatedProfiles } from '../../../src/core/agents/profiles.ts';
import { jsonc } from '../../../src/core/formats/index.ts';
import { commandIn, wrongShell } from '../../../src/gate/install/hook-command.ts';
import { hooksOf } from '../../../src/gate/install/placements.ts';
import { pluginText } from '../../../src/gate/install/plugin-file.ts';
import { Scratch } from '../../support/scratch.js';
import { describeOnPosix } from '../../support/systems.js';

const EVENT = JSON.stringify({ command: `echo "it's" $(naïve) \`日本\` C:\\x` });
const LARGE_EVENT = JSON.stringify({ content: 'x'.repeat(1 << 20) });
const LAUNCHER = '#!/bin/sh\necho "$*"\ncat\necho refused >&2\nexit "$CODE"\n';

const inPowerShell = (line) => [powerShell(), '-NoProfile', '-NonInteractive', '-Command', line];

/** How agents start a hook. Each gives the arguments, and what goes to stdin. */
const CALLERS = {
  sh: (line, event) => [['sh', '-c', line], event],
  bash: (line, event) => [['bash', '-c', line], event],
  'sh, as Cursor calls it': (line, event) => [['sh', '-c', `${line} <<'END'\n${event}\nEND`]],
  PowerShell: (line, event) => [inPowerShell(line), event],
  'PowerShell, as Gemini CLI calls it': (line, event) => [
    inPowerShell(`${line}; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }`),
    event,
  ],
  'PowerShell, as Cursor calls it': (line) => [
    inPowerShell(`Get-Content -LiteralPath event.json -Raw | & { $input | ${line} }`),
  ],
};

function machineWith(launcher) {
  const scratch = new Scratch({ 'event.json': EVENT }, { git: false, folder: "Jo's café & co" });
  for (const name of launcher ? ['grantwatch', 'grantwatch.cmd'] : []) {
    scratch.write({ [`~/.grantwatch/bin/${name}`]: launcher });
    chmodSync(scratch.path(`~/.grantwatch/bin/${name}`), 0o700);
  }
  return scratch;
}

/** Fails if the event is left unread. Where there is none to write, stdin stays open. */
async function call(scratch, caller, line, { event = EVENT, code = 0 } = {}) {
  const [[program, ...args], input] = CALLERS[caller](line, event);
  const env = {
    ...scratch.env,
    CODE: code,
    POWERSHELL_TELEMETRY_OPTOUT: '1',
    POWERSHELL_UPDATECHECK: 'Off',
  };
  const child = spawn(program, args, { cwd: scratch.project, env });
  const closed = new Promise((done, fail) => {
    child.on('close', done).on('error', fail).stdin.on('error', fail);
  });
  if (input) child.stdin.end(input);
  const [status, stdout, stderr] = await Promise.all([
    closed,
    text(child.stdout),
    text(child.stderr),
  ]);
  return { status, stdout: stdout.trim(), stderr: stderr.trim() };
}

const relayed = (status) => ({ status, stdout: `hook claude\n${EVENT}`, stderr: 'refused' });

function assertPassesWithNotice({ status, stdout, stderr }) {
  assert.deepEqual([status, stderr], [0, '']);
  assert.match(JSON.parse(stdout).systemMessage, /not installed on this machine/);
}

describeOnPosix('the stand-in is a shell script', "the gate's command", () => {
  const local = hookCommands('claude', false);
  const shared = hookCommands('claude', true);

  for (const caller of Object.keys(CALLERS)) {
    it(`hands on the event, the answer and the exit code in ${caller}`, async () => {
      const scratch = machineWith(LAUNCHER);
      assert.deepEqual(await call(scratch, caller, shared.either, { code: 2 }), relayed(2));
      assert.deepEqual(await call(scratch, caller, local.either), relayed(0));
    });

    it(`passes with a notice in ${caller}, if it is shared and Grantwatch is missing`, async () => {
      assertPassesWithNotice(await call(machineWith(), caller, shared.either));
    });
  }

  for (const caller of ['sh', 'PowerShell']) {
    it(`reads a large event to its end in ${caller}, with no Grantwatch`, async () => {
      const options = { event: LARGE_EVENT };
      assertPassesWithNotice(await call(machineWith(), caller, shared.either, options));
    });

    it(`fails in ${caller}, if it is not shared and Grantwatch is missing`, async () => {
      const { status } = await call(machineWith(), caller, local.either, { event: '' });
      assert.equal(status, 127);
    });
  }

  for (const [form, caller] of Object.entries({ posix: 'sh', windows: 'PowerShell' })) {
    it(`works in the form for ${caller} alone`, async () => {
      for (const commands of [local, shared]) {
        const answer = await call(machineWith(LAUNCHER), caller, commands[form], { code: 2 });
        assert.deepEqual(answer, relayed(2));
      }
      assertPassesWithNotice(await call(machineWith(), caller, shared[form]));
    });
  }
});

describe('the entries for each system', () => {
  const SYSTEMS = [{ platform: 'linux' }, { platform: 'win32' }];
  const nodeOf = (entry) => jsonc.parse(JSON.stringify(entry)).root;
  const listed = gatedProfiles.filter(({ hook }) => hook.placement.entries);

  for (const { name, hook } of listed) {
    it(`${name}: the shared ones are the same from each system, and run on each`, () => {
      const [fromLinux, fromWindows] = SYSTEMS.map((each) => hooksOf(hook.placement, true, each));
      assert.deepEqual(fromLinux, fromWindows);
      for (const entry of Object.values(fromLinux).map(nodeOf)) {
        for (const system of SYSTEMS) {
          assert.equal(ownCommand(commandIn(entry, system)).isShared, true);
          assert.equal(wrongShell(entry, system), undefined);
        }
      }
    });

    it(`${name}: the local ones run where they were written`, () => {
      for (const system of SYSTEMS) {
        for (const entry of Object.values(hooksOf(hook.placement, false, system)).map(nodeOf)) {
          assert.equal(ownCommand(commandIn(entry, system)).isShared, false);
          assert.equal(wrongShell(entry, system), undefined);
        }
      }
    });
  }
});

describe("opencode's shared plugin", () => {
  it("stays shared through a teammate's plain install, also when checked out with CRLF", () => {
    const { placement } = gatedProfiles.find(({ id }) => id === 'opencode').hook;
    const shared = placement.plugin(true);
    const source = { path: 'grantwatch.js', text: shared.replaceAll('\n', '\r\n'), ownHooks: [{}] };
    assert.equal(pluginText(source, placement, 'local', {}), shared);
  });
});

describe('the lines of earlier releases', () => {
  const NOTICE = `'{"systemMessage":"This project uses the Grantwatch gate, which is not installed on this machine."}'`;
  const SH = '"$HOME/.grantwatch/bin/grantwatch"';
  const CMD = '"$env:USERPROFILE\\.grantwatch\\bin\\grantwatch.cmd"';
  const EARLIER = {
    posix: `${SH} hook gemini`,
    windows: `& ${CMD} hook gemini; exit $LASTEXITCODE`,
    sharedPosix: `if [ -x ${SH} ]; then exec ${SH} hook gemini; fi; cat >/dev/null; echo ${NOTICE}`,
    sharedWindows: `if (Test-Path ${CMD}) { & ${CMD} hook gemini; exit $LASTEXITCODE }; ${NOTICE}`,
  };
  const group = (command) => ({ hooks: [{ type: 'command', command }] });
  const holding = (...commands) =>
    new Scratch({ '.gemini/settings.json': { hooks: { BeforeTool: commands.map(group) } } });
  const commandsIn = (scratch) =>
    JSON.parse(scratch.read('.gemini/settings.json')).hooks.BeforeTool.map(
      ({ hooks }) => hooks[0].command,
    );

  it('are no finding, and give way to one line for every system', () => {
    const scratch = holding(...Object.values(EARLIER));
    assert.deepEqual(scratch.findings('scan'), []);
    scratch.json('gate', 'install', '--shared', '--agent=gemini');
    assert.deepEqual(commandsIn(scratch), [hookCommands('gemini', true).either]);
  });

  it("stay shared through a teammate's plain install", () => {
    const scratch = holding(EARLIER.sharedWindows);
    scratch.json('gate', 'install', '--agent=gemini');
    assert.deepEqual(commandsIn(scratch), [hookCommands('gemini', true).either]);
  });

  it("are named where they were written for the other system's shell", () => {
    const on = (platform, command) =>
      wrongShell(jsonc.parse(JSON.stringify(group(command))).root, { platform });
    assert.deepEqual(
      [on('win32', EARLIER.posix), on('linux', EARLIER.sharedWindows), on('linux', EARLIER.posix)],
      [
        'its command does not run in PowerShell: install the gate again',
        'its command does not run in sh: run grantwatch gate install --shared',
        undefined,
      ],
    );
  });
});
