// Installs the gate for one real agent, has a mock model try three calls, and prints what became of them. The programs are stubs.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { appendFileSync, readFileSync } from 'node:fs';
import { replay } from '../../conformance/replay.mjs';
import { hookCommands } from '../../src/core/own-hook.ts';
import { BINARY } from '../support/scratch.js';

const [agent, program] = process.argv.slice(2);
const COMMANDS = ['npm test', 'npm exec grantwatch review', 'git push --force'];

/** By its own rules, each agent would run all three. */
const FILES = {
  claude: { '.claude/settings.json': '{"permissions":{"allow":["Bash"]}}' },
  codex: { '~/.codex/config.toml': '[projects."{project}"]\ntrust_level = "trusted"\n' },
  gemini: { '.gemini/settings.json': '{"tools":{"allowed":["run_shell_command"]},"hooks":{}}' },
  copilot: { '~/.copilot/config.json': '{"trustedFolders":["{project}"]}', '~/.copilot/settings.json': '{"defaultPermissionMode":"allow-all"}' },
};

/** What a person does with /hooks. */
function trustInCodex({ project, home }) {
  const file = `${project}/.codex/hooks.json`;
  const [{ command, onFailure, timeout, type }] = JSON.parse(readFileSync(file, 'utf8')).hooks.PreToolUse[0].hooks;
  const hash = createHash('sha256').update(JSON.stringify({ event_name: 'pre_tool_use', hooks: [{ async: false, command, onFailure, timeout, type }] })).digest('hex');
  appendFileSync(`${home}/.codex/config.toml`, `[hooks.state."${file}:pre_tool_use:0:0"]\ntrusted_hash = "sha256:${hash}"\n`);
}

function prepare(scratch) {
  // Copilot CLI loads Claude Code's hook as well as its own.
  for (const each of agent === 'copilot' ? ['copilot', 'claude'] : [agent]) {
    execFileSync(process.execPath, [BINARY, 'gate', 'install', '--agent', each], { cwd: scratch.project, env: { HOME: scratch.home } });
  }
  if (agent === 'codex') trustInCodex(scratch);
}

const decisions = [];
const cases = COMMANDS.map((command) => ({ files: FILES[agent], action: { kind: 'shell', command } }));
for await (const [, { decision, detail }] of replay(agent, cases, { program, prepare, hooks: [hookCommands('claude', false).posix] })) decisions.push({ decision, detail });
console.log(JSON.stringify(decisions));
process.exit(0);
