// `usage` of a history of 500 MB, beside a program that only parses its lines. Exits 1 if a goal is
// missed.
import { spawnSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { claudeHistory, claudeRows } from '../test/support/histories.js';
import { BINARY, Scratch } from '../test/support/scratch.js';
import { header, row } from './table.mjs';

const CALLS = 20_000;
const DIFFERENT_COMMANDS = 5000;
const OUTPUT = 'a line of "test" output\n'.repeat(900);
const RUNS = 3;
const PARSE_EVERY_LINE =
  "require('readline').createInterface({ input: require('fs').createReadStream(process.argv[1]) }).on('line', JSON.parse)";
const PEAK =
  'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

const scratch = new Scratch({
  '.claude/settings.json': { permissions: { allow: ['Bash(npm *)'] } },
});
const name = claudeHistory(scratch.project);
scratch.write({ [name]: '' });
for (let n = 0; n < CALLS; n++) {
  const command = `npm test -- part${n % DIFFERENT_COMMANDS} | tail -5`;
  appendFileSync(scratch.path(name), claudeRows(scratch.project, command, { output: OUTPUT }));
}

function node(...args) {
  const options = { cwd: scratch.project, env: scratch.env, encoding: 'utf8', maxBuffer: 1 << 30 };
  const start = performance.now();
  const result = spawnSync(process.execPath, args, options);
  if (result.status !== 0) throw new Error(`${args.join(' ')} failed: ${result.stderr}`);
  return { ...result, ms: performance.now() - start };
}

const median = (times) => times.sort((a, b) => a - b)[times.length >> 1];
const usage = [BINARY, 'usage', '--format=json'];
const ours = [];
const parsing = [];
for (let run = 0; run < RUNS; run++) {
  ours.push(node(...usage).ms);
  parsing.push(node('-e', PARSE_EVERY_LINE, scratch.path(name)).ms);
}

const { stdout, stderr } = node('--import', PEAK, ...usage);
if (JSON.parse(stdout).calls.length !== CALLS) throw new Error('usage missed some calls');

header();
row('`usage` of 500 MB over parsing its lines', median(ours) / median(parsing), 1);
row('Peak memory of that `usage`', Number(stderr) / 1024, 200, ' MB');
