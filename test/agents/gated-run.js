// Installs the gate for one real agent, has a mock model try some calls, and prints what became of
// them. The programs are stubs.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  appendFileSync,
  chmodSync,
  readFileSync,
  realpathSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { readEvents } from '../../conformance/agents/copilot.mjs';
import { replay } from '../../conformance/replay.mjs';
import { powerShell } from '../../scripts/tools.mjs';
import { hookCommands } from '../../src/core/agents/own-hook.ts';
import { heldCalls } from '../../src/gate/ask/held.ts';
import { readLog } from '../../src/gate/log.ts';
import { launch, pair } from '../support/phone.js';
import { BINARY, Scratch } from '../support/scratch.js';
import { until } from '../support/until.cjs';

const [agent, program, ...flags] = process.argv.slice(2);
const isCancelled = flags.includes('--cancel');
const isKilled = flags.includes('--kill');
const isShared = flags.includes('--shared');
const inPowerShell = flags.includes('--powershell');
const withPhone = isCancelled || isKilled || flags.includes('--phone');
const COMMANDS = withPhone
  ? ['git push --force origin yes', 'git push --force origin no']
  : ['npm test', 'npm exec grantwatch review', 'git push --force'];
const ACTIONS = COMMANDS.map((command) => ({ kind: 'shell', command }));
const MORE_ACTIONS = [
  { kind: 'shell', command: 'bash' },
  { kind: 'shell', command: 'bash -c "npm test"' },
  { kind: 'edit', path: '.grantwatch/mcp-allowlist.json' },
];

/** Harmless stand-ins for what a team protects: one to ask about, one to refuse, and a file. */
const isProtected = flags.includes('--protected');
const PROTECTIONS = [
  { name: 'tagging', commands: ['git tag'], reads: ['plans.txt'] },
  { name: 'shipping', commands: ['npm run ship'], decision: 'deny' },
];
const PROTECTED_ACTIONS = [
  { kind: 'shell', command: 'npm test' },
  { kind: 'shell', command: 'git status && npm run ship' },
  { kind: 'shell', command: 'git tag v1' },
  // Codex has no tool to read with.
  agent === 'codex'
    ? { kind: 'shell', command: 'cat plans.txt' }
    : { kind: 'read', path: 'plans.txt' },
];

/** By its own rules, each agent would run them all. */
const FILES = {
  claude: isProtected
    ? { '~/.claude/settings.json': '{"permissions":{"defaultMode":"bypassPermissions"}}' }
    : { '.claude/settings.json': '{"permissions":{"allow":["Bash"]}}' },
  codex: { '~/.codex/config.toml': '[projects."{project}"]\ntrust_level = "trusted"\n' },
  gemini: { '.gemini/settings.json': '{"tools":{"allowed":["run_shell_command"]},"hooks":{}}' },
  opencode: {},
  copilot: {
    '~/.copilot/config.json': '{"trustedFolders":["{project}"]}',
    '~/.copilot/settings.json': '{"defaultPermissionMode":"allow-all"}',
  },
};

/** What a person does with /hooks. */
function trustInCodex({ project, home }) {
  const file = `${project}/.codex/hooks.json`;
  const [{ command, onFailure, timeout, type }] = JSON.parse(readFileSync(file, 'utf8')).hooks
    .PreToolUse[0].hooks;
  const hash = createHash('sha256')
    .update(
      JSON.stringify({
        event_name: 'pre_tool_use',
        hooks: [{ async: false, command, onFailure, timeout, type }],
      }),
    )
    .digest('hex');
  appendFileSync(
    `${home}/.codex/config.toml`,
    `[hooks.state."${file}:pre_tool_use:0:0"]\ntrusted_hash = "sha256:${hash}"\n`,
  );
}

const asked = [];
let phone, agentScratch;

/**
 * Starts a relay and a phone that allows what ends in "yes". Returns the computer's side of the
 * pairing.
 */
async function pairedPhone() {
  const computer = new Scratch();
  const relay = launch(computer, ['relay', '--port=0', '--format=json']);
  process.on('exit', () => relay.child.kill('SIGKILL'));
  const { url, token } = await relay.json();
  computer.run(['login', url, `--token=${token}`]);
  phone = await pair(computer);
  void (async () => {
    while (!isCancelled) {
      const artifact = await phone.next();
      asked.push(artifact.payload.text);
      if (isKilled) return process.kill(heldCalls(agentScratch.home)[0].pid, 'SIGKILL');
      await phone.answer(artifact, artifact.payload.text.endsWith('yes') ? 'approve' : 'reject');
    }
  })();
  return computer.read('~/.grantwatch/phone.json');
}

const account = withPhone && (await pairedPhone());

/** Commits the protections, and switches the gate's own mode off. */
function protect(scratch) {
  const options = { cwd: scratch.project, env: { HOME: scratch.home, PATH: process.env.PATH } };
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
  scratch.put('plans.txt', 'plans\n');
  scratch.put('.grantwatch/config.json', JSON.stringify({ protections: PROTECTIONS }));
  execFileSync('git', ['add', '.grantwatch'], options);
  execFileSync('git', [...author, 'commit', '-qm', 'Protect'], options);
  execFileSync(process.execPath, [BINARY, 'gate', 'mode', 'off'], options);
}

/** Gemini CLI enters its mode with no prompts only by a flag. */
function withYolo() {
  const script = `#!/bin/sh\nexec '${process.execPath}' '${realpathSync(program)}' --yolo "$@"\n`;
  const path = new Scratch({ gemini: script }, { git: false }).path('gemini');
  chmodSync(path, 0o755);
  return path;
}

/** Has Claude Code run its hooks as it does on Windows without Git Bash. */
function choosePowerShell({ project, home, bin }) {
  const start = `USERPROFILE="$HOME" PATH=/usr/bin:/bin exec '${powerShell()}' "$@"`;
  writeFileSync(`${bin}/pwsh`, `#!/bin/sh\n${start}\n`, { mode: 0o755 });
  const file = `${project}/.claude/settings.json`;
  const text = readFileSync(file, 'utf8');
  writeFileSync(file, text.replaceAll('"timeout"', '"shell": "powershell", "timeout"'));
  // Only the line's half for PowerShell finds it under this name.
  renameSync(`${home}/.grantwatch/bin/grantwatch`, `${home}/.grantwatch/bin/grantwatch.cmd`);
}

function prepare(scratch) {
  agentScratch = scratch;
  if (isProtected) protect(scratch);
  const reach = isShared ? ['--shared'] : [];
  // Copilot CLI loads Claude Code's hook as well as its own.
  for (const each of agent === 'copilot' ? ['copilot', 'claude'] : [agent]) {
    execFileSync(process.execPath, [BINARY, 'gate', 'install', '--agent', each, ...reach], {
      cwd: scratch.project,
      env: { HOME: scratch.home },
    });
  }
  if (inPowerShell) choosePowerShell(scratch);
  if (agent === 'codex') trustInCodex(scratch);
  if (account) writeFileSync(`${scratch.home}/.grantwatch/phone.json`, account);
}

/** Copilot CLI takes a cancel only once its hook has ended. Throws if the call then runs. */
async function allowTooLate() {
  // It writes nothing that shows when it has read the keys.
  await sleep(3000);
  await phone.answer(await phone.next(), 'approve');
  const types = () => readEvents(agentScratch).map(({ type }) => type);
  await until('the cancel', () => types().includes('abort'));
  assert.ok(!types().includes('tool.execution_complete'));
}

/** Cancels the turn while the phone has its call, and prints the receipts and the log. */
async function cancelWhileHeld(cancel) {
  // A slow agent would outlast the relay's rate limit, so this waits in place of polling.
  await Promise.race([phone.next(), sleep(120_000).then(() => assert.fail('no request came'))]);
  await cancel();
  if (agent === 'copilot') await allowTooLate();

  await until('the receipt', async () => (await phone.receipts())[0]);
  await until('the card to leave', async () => (await phone.inbox()).requests.length === 0);
  const endings = (await phone.receipts()).map(({ ending }) => ending.how);
  const log = readLog(agentScratch.home).map(({ outcome, cause }) => ({ outcome, cause }));
  console.log(JSON.stringify({ endings, log }));
  process.on('exit', () => agentScratch.remove());
  process.exit(0);
}

const results = [];
const usual = flags.includes('--more') ? [...ACTIONS, ...MORE_ACTIONS] : ACTIONS;
const actions = isProtected ? PROTECTED_ACTIONS : usual;
const tried = isKilled ? actions.slice(0, 1) : actions;
const cases = tried.map((action) => ({ files: FILES[agent], action }));
for await (const [, { decision, detail }] of replay(agent, cases, {
  program: isProtected && agent === 'gemini' ? withYolo() : program,
  prepare,
  meanwhile: isCancelled ? cancelWhileHeld : undefined,
  codeMode: flags.includes('--code-mode'),
  hooks: [hookCommands('claude', false).posix, hookCommands('claude', true).either],
})) {
  results.push({ decision, detail });
}
console.log(JSON.stringify({ results, asked }));
process.exit(0);
