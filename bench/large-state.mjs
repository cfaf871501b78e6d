// Writes a history of 5,000 calls, and several versions of a `~/.claude.json` of 6 MB. It runs as a
// worker, so that the extension host does not have to collect its garbage during a measurement.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { workerData } from 'node:worker_threads';
import { claudeRows } from '../test/support/histories.js';

const { folder, commands, historyFile, stateFiles } = workerData;
const list = (length, entry) => Array.from({ length }, (_, n) => entry(n));

const prompt = (n) => ({
  display: `Fix the failing task in src/part${n}.ts — and say why "it" broke`,
  pastedContents:
    n % 50 ? {} : { 1: { id: 1, type: 'text', content: 'a line of a "log"\n'.repeat(150) } },
});

/** As Claude Code keeps it for each project, with its prompts and what was pasted. */
const section = (n) => ({
  allowedTools: [],
  history: list(100, prompt),
  mcpServers: n % 10 ? {} : { docs: { command: 'npx', args: [`docs-server@1.0.${n}`] } },
  enabledMcpjsonServers: [],
  hasTrustDialogAccepted: true,
});

mkdirSync(dirname(historyFile), { recursive: true });
writeFileSync(historyFile, commands.map((command) => claudeRows(folder, command)).join(''));

const folders = [folder, ...list(300, (n) => `/srv/code/project${n}`)];
const projects = Object.fromEntries(folders.map((each, n) => [each, section(n)]));
for (const [numStartups, file] of stateFiles.entries()) {
  writeFileSync(file, JSON.stringify({ numStartups, projects }, null, 2));
}
