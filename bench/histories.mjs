// `usage` of a history of 500 MB, beside a program that only parses its lines, and `narrow` of a
// long file. Exits 1 if a goal is missed. The argument `usage` or `narrow` picks one.
import { spawnSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { claudeHistory, claudeRows, withSession } from '../test/support/histories.js';
import { BINARY, Scratch } from '../test/support/scratch.js';
import { COMMANDS, RULES } from './narrow-case.mjs';
import { header, row } from './table.mjs';

const CALLS = 20_000;
const DIFFERENT_COMMANDS = 5000;
const OUTPUT = 'a line of "test" output\n'.repeat(900);
const PARSE_EVERY_LINE =
  "require('readline').createInterface({ input: require('fs').createReadStream(process.argv[1]) }).on('line', JSON.parse)";
const PEAK =
  'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

function node(scratch, args) {
  const options = { cwd: scratch.project, env: scratch.env, encoding: 'utf8', maxBuffer: 1 << 30 };
  const start = performance.now();
  const result = spawnSync(process.execPath, args, options);
  if (result.status !== 0) throw new Error(`${args.join(' ')} failed: ${result.stderr}`);
  return { ...result, ms: performance.now() - start };
}

const median = (times) => times.sort((a, b) => a - b)[times.length >> 1];

/** The ratio of the medians of two commands that are run in turns. */
function ratio(scratch, ours, other, runs) {
  const turns = Array.from({ length: runs }, () => [node(scratch, ours), node(scratch, other)]);
  return median(turns.map(([first]) => first.ms)) / median(turns.map(([, second]) => second.ms));
}

function measureUsage() {
  const scratch = new Scratch({
    '.claude/settings.json': { permissions: { allow: ['Bash(npm *)'] } },
  });
  const name = claudeHistory(scratch.project);
  scratch.write({ [name]: '' });
  for (let n = 0; n < CALLS; n++) {
    const command = `npm test -- part${n % DIFFERENT_COMMANDS} | tail -5`;
    appendFileSync(scratch.path(name), claudeRows(scratch.project, command, { output: OUTPUT }));
  }

  const usage = [BINARY, 'usage', '--format=json'];
  const { stdout, stderr } = node(scratch, ['--import', PEAK, ...usage]);
  if (JSON.parse(stdout).calls.length !== CALLS) throw new Error('usage missed some calls');

  const parsing = ['-e', PARSE_EVERY_LINE, scratch.path(name)];
  row('`usage` of 500 MB over parsing its lines', ratio(scratch, usage, parsing, 3), 1);
  row('Peak memory of that `usage`', Number(stderr) / 1024, 200, ' MB');
}

function measureNarrow() {
  const scratch = new Scratch({ '.claude/settings.local.json': { permissions: { allow: RULES } } });
  withSession(scratch, COMMANDS);

  const narrow = [BINARY, 'narrow', '--dry-run', '--format=json'];
  const [{ changes, calls }] = JSON.parse(node(scratch, narrow).stdout).files;
  row(
    '`narrow` of 264 rules with 5,000 calls over `node -e 0`',
    ratio(scratch, narrow, ['-e', '0'], 5),
    30,
    'x',
    `${changes.length} grants narrowed, ${calls.total} calls priced`,
  );
}

const [only] = process.argv.slice(2);
header();
if (only !== 'narrow') measureUsage();
if (only !== 'usage') measureNarrow();
