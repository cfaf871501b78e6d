// Wall time as a ratio to `node -e 0`, measured in turns, beside two other tools. Exits 1 if a goal
// is missed.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { must } from '../scripts/setup.mjs';
import { toolsFolder } from '../scripts/tools.mjs';
import { BINARY, Scratch } from '../test/support/scratch.js';
import { header, row } from './table.mjs';

function installed(name) {
  const prefix = join(toolsFolder, 'bench', name);
  const folder = join(prefix, 'node_modules', name);
  if (!existsSync(folder)) {
    must('npm', [
      'install',
      '--prefix',
      prefix,
      '--ignore-scripts',
      '--no-audit',
      '--no-fund',
      name,
    ]);
  }
  const { version, bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  return {
    label: `${name} ${version}`,
    program: join(folder, typeof bin === 'string' ? bin : (bin[name] ?? Object.values(bin)[0])),
  };
}

const rule = (salt, n) =>
  [
    `Bash(npm run task-${salt}-${n} *)`,
    `Bash(tool${n} * --check)`,
    `Edit(src/part${n}/**)`,
    `Bash(git log -${n})`,
  ][n % 4];
const many = (length, entry) => Object.fromEntries(Array.from({ length }, (_, n) => entry(n)));

/** Every file has changed since the commit. */
function monorepo(files, rules) {
  const version = (salt) =>
    many(files, (n) => [
      `packages/p${n}/.claude/settings.json`,
      {
        permissions: { allow: Array.from({ length: rules }, (_, index) => rule(salt + n, index)) },
      },
    ]);
  return new Scratch(version('old')).commit().write(version('new'));
}

function node(scratch, args, input) {
  const start = performance.now();
  const result = spawnSync(process.execPath, args, {
    cwd: scratch.project,
    env: scratch.env,
    input,
    encoding: 'utf8',
    maxBuffer: 1 << 30,
  });
  if (result.status === null || (args[0] === BINARY && result.status > 1)) {
    throw new Error(`${args.join(' ')} failed: ${result.stderr}`);
  }
  return { ...result, ms: performance.now() - start };
}

function ratios(scratch, runs, commands, input) {
  const times = Array.from({ length: runs }, () =>
    [['-e', '0'], ...commands].map((args) => node(scratch, args, input).ms),
  );
  const [bare, ...rest] = times[0].map(
    (_, column) => times.map((turn) => turn[column]).sort((a, b) => a - b)[runs >> 1],
  );
  return rest.map((ms) => ms / bare);
}

const net = installed('cc-safety-net');
const shield = installed('ecc-agentshield');
const [SCAN, DIFF] = ['scan', 'diff'].map((command) => [BINARY, command, '--format=json']);
const trees = [10, 100, 1000].map((files) => monorepo(files, 40));
const [small, medium, large] = trees;
header();

const guarded = new Scratch({
  '.grantwatch/config.json': { version: 1, protections: ['history', 'publishing', 'secrets'] },
}).commit();
const event = JSON.stringify({
  session_id: 's',
  cwd: guarded.project,
  hook_event_name: 'PreToolUse',
  tool_name: 'Bash',
  tool_input: { command: 'git status && npm test | tail -5' },
});
const [hook, theirs] = ratios(
  guarded,
  61,
  [
    [BINARY, 'hook', 'claude'],
    [net.program, 'hook', '--claude-code'],
  ],
  event,
);
row(
  'The hook, on a call that needs no person, with protections on',
  hook,
  1.3,
  'x',
  `${net.label}: ${theirs.toFixed(2)}x`,
);

const scans = trees.map((tree, index) => {
  const [ours, other] = ratios(tree, index === 0 ? 21 : 7, [
    SCAN,
    [shield.program, 'scan', '--path', tree.project, '--format', 'json'],
  ]);
  row(
    `\`scan\` of ${10 ** (index + 1)} files with 40 rules each`,
    ours,
    [3, undefined, 40][index],
    'x',
    `${shield.label}: ${other.toFixed(2)}x`,
  );
  return ours;
});
row('`scan` of 1,000 files over 100', scans[2] / scans[1], 11);
row(
  '`diff` of 1,000 files over 100',
  ratios(large, 3, [DIFF])[0] / ratios(medium, 3, [DIFF])[0],
  11,
);
const [few, lots] = [500, 5000].map((rules) => ratios(monorepo(1, rules), 3, [SCAN, DIFF]));
['scan', 'diff'].forEach((command, index) =>
  row(`\`${command}\` of 5,000 rules over 500`, lots[index] / few[index], 11),
);

const pathRules = (amount) =>
  new Scratch({
    '.claude/settings.json': {
      permissions: {
        allow: Array.from({ length: amount }, (_, n) => `Edit(src/m${n}/**)`),
        deny: Array.from({ length: amount }, (_, n) => `Read(**/secret${n}/**)`),
      },
    },
  });
row(
  '`scan` of 500 `Edit` allows with 500 `Read` denies, over 50 with 50',
  ratios(pathRules(500), 3, [SCAN])[0] / ratios(pathRules(50), 3, [SCAN])[0],
  11,
);

const PEAK =
  'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';
for (const [what, scratch, args] of [
  ['`scan` of 1,000 files', large, SCAN],
  ['`diff` of 1,000 files', large, DIFF],
  ['`scan` of 1,000 `Edit` allows with 1,000 `Read` denies', pathRules(1000), SCAN],
]) {
  const { stderr } = node(scratch, ['--import', PEAK, ...args]);
  const kilobytes = Number(stderr.trim().split('\n').at(-1));
  row(`Peak memory of ${what}`, kilobytes / 1024, 200, ' MB');
}

small.write(many(100_000, (n) => [`src/a${n % 50}/b${n % 5000}/f${n}.ts`, '']));
row(
  'What 100,000 other files in 5,000 folders add to `scan`',
  ratios(small, 5, [SCAN])[0] - scans[0],
  5,
);
