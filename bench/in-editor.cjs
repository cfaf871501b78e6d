// Runs in the extension host, for editor.mjs.
const { once } = require('node:events');
const { statSync, writeFileSync } = require('node:fs');
const { rename } = require('node:fs/promises');
const { Session } = require('node:inspector/promises');
const { join } = require('node:path');
const { monitorEventLoopDelay } = require('node:perf_hooks');
const { setTimeout: sleep } = require('node:timers/promises');
const { Worker } = require('node:worker_threads');
const vscode = require('vscode');
const {
  CLAUDE,
  extension,
  given,
  open,
  path,
  run,
  until,
  write,
} = require('../test/editor/workbench.cjs');

const STATE = '~/.claude.json';
const COMMANDS = [
  'npm run task',
  'git push origin',
  'docker compose run',
  'python3 -m',
  'kubectl get',
  'curl',
  'make',
  'gh pr',
  'rm -rf build',
  'npx',
];
const list = (length, entry) => Array.from({ length }, (_, n) => entry(n));
const command = (n) => `${COMMANDS[n % COMMANDS.length]} x${n}`;

/** One rule in ten is a guard, so each allow is held against the guards too. */
const claude = (rules, salt = 0) => ({
  permissions: {
    allow: list(rules * 0.9, (n) =>
      n % 4 === 3 ? `Edit(src/part${salt + n}/**)` : `Bash(${command(salt + n)} *)`,
    ),
    deny: list(rules * 0.1, (n) =>
      n % 2 ? `Read(secret${n}/**)` : `Bash(${command(n)} --force *)`,
    ),
  },
});
const copilot = (rules, salt = 0) => ({
  'chat.tools.terminal.autoApprove': Object.fromEntries(
    list(rules, (n) => [n % 4 ? command(salt + n) : `/^${command(salt + n)}\\b/`, n % 11 > 0]),
  ),
});
const codex = (rules, salt = 0) =>
  list(
    rules,
    (n) =>
      `prefix_rule(pattern = ${JSON.stringify(command(salt + n).split(' '))}, decision = "${n % 11 ? 'allow' : 'forbidden'}")\n`,
  ).join('');
const gemini = (rules, salt = 0) =>
  list(
    rules,
    (n) =>
      `[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "${command(salt + n)}"\ndecision = "${n % 11 ? 'allow' : 'deny'}"\npriority = 100\n`,
  ).join('\n');
const packages = (amount) =>
  Object.fromEntries(list(amount, (n) => [`packages/p${n}/${CLAUDE}`, claude(40, n)]));

/** Setting a case up is a burst of changes, which the live alerts go through. */
async function quiet() {
  const before = performance.eventLoopUtilization();
  await sleep(2000);
  if (performance.eventLoopUtilization(before).utilization > 0.02) await quiet();
}

async function profiled(work) {
  const session = new Session();
  session.connect();
  await session.post('Profiler.enable');
  await session.post('Profiler.start');
  await work();
  const { profile } = await session.post('Profiler.stop');
  session.disconnect();
  return profile;
}

/**
 * The longest that the host went without turning to anything else, the editor's own work included.
 */
async function longestBlock(work) {
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  await sleep(10);
  await work();
  await sleep(500);
  delays.disable();
  return delays.max / 1e6;
}

async function typing(name, what, isOnePolicy = true) {
  const { audits } = await extension();
  const editor = await open(name);
  const at = editor.document.positionAt(editor.document.getText().indexOf('task') + 'task'.length);
  editor.selection = new vscode.Selection(at, at);
  await run('grantwatch.audit.focus');
  await run('workbench.action.focusActiveEditorGroup');
  await quiet();
  const [waits, audited] = [[], []];
  const block = await longestBlock(async () => {
    for (const text of 'abcdefghijklmno') {
      const began = performance.now();
      await Promise.all([
        new Promise((done) => audits.onDidChange(done)),
        editor.edit((edit) => edit.insert(editor.selection.active, text)),
      ]);
      waits.push(performance.now() - began);
      audited.push(audits.folders.reduce((sum, { auditor }) => sum + auditor.audited, 0));
      await sleep(200);
    }
  });
  const wait = `${isOnePolicy ? 'one policy audited, ' : ''}${Math.round(waits.sort((a, b) => a - b)[waits.length >> 1])} ms until shown`;
  if (isOnePolicy && audited.some((amount) => amount !== 1)) {
    throw new Error(`The keystrokes audited ${audited.join()} policies.`);
  }
  return [`Longest block while typing in ${what}`, block, 50, ' ms', wait];
}

/**
 * It comes first, since the editor lets go of closed documents minutes later, which is an event to
 * follow.
 */
async function idling() {
  await given(packages(10));
  await quiet();
  const { nodes, samples } = await profiled(() => sleep(20_000));
  const ours = nodes.filter(({ callFrame }) =>
    /dist.(extension|libraries)\.cjs$/.test(callFrame.url),
  );
  return [
    'Our functions that a profiler sees in 20 idle seconds',
    ours.length,
    0,
    '',
    `${samples.length} samples`,
  ];
}

/** Puts a file in the place of a source, and waits until the audit has it. */
async function replacing(name, file) {
  const { audits } = await extension();
  const sourceNow = () => audits.sources.find((source) => source.path === path(name));
  const old = sourceNow();
  await rename(file, path(name));
  await until(`the audit of ${name}`, () => sourceNow() !== old);
  if (sourceNow().problems.length > 0) throw new Error(`${name} was not read.`);
  // The live alert looks at the change a moment later.
  await sleep(1500);
}

async function withLargeState() {
  const { claudeHistory } = await import('../test/support/histories.js');
  await given({ [CLAUDE]: claude(400), ...packages(10) });
  const workerData = {
    folder: path('.'),
    commands: list(5000, (n) => `${command(n % 2000)} | tail -5`),
    historyFile: path(claudeHistory(path('.'))),
    stateFiles: list(4, (n) => `${path(STATE)}.${n}`),
  };
  await once(new Worker(join(__dirname, 'large-state.mjs'), { workerData }), 'exit');
  const [first, ...later] = workerData.stateFiles;
  const { size } = statSync(first);
  if (size < 6e6) throw new Error(`${STATE} has only ${size} bytes.`);
  await vscode.workspace.getConfiguration('grantwatch').update('readHistories', 'yes', true);
  await quiet();

  const row = async (when, work) => [`Longest block ${when}`, await longestBlock(work), 50, ' ms'];
  return [
    await row('while Activity opens, on 5,000 calls', () => run('grantwatch.showActivity')),
    await row('when a `~/.claude.json` of 6 MB is first read', () => replacing(STATE, first)),
    await row('when it is rewritten', async () => {
      for (const file of later) await replacing(STATE, file);
    }),
    await typing(CLAUDE, `\`${CLAUDE}\`, beside it and Activity`),
    await typing(STATE, 'that `~/.claude.json`', false),
  ];
}

async function measure() {
  if (process.env.GRANTWATCH_TEST_PATTERNS === 'state') return withLargeState();

  const rows = [await idling()];
  const cases = [
    ['.vscode/settings.json', copilot, 10],
    ['.codex/rules/default.rules', codex, 10],
    ['.gemini/policies/default.toml', gemini, 10],
    [CLAUDE, claude, 10],
    [CLAUDE, claude, Number(process.env.GRANTWATCH_TEST_PATTERNS || 100)],
  ];
  for (const [name, content, others] of cases) {
    await given({ [name]: content(400), ...packages(others) });
    write({ [name]: content(400, 1000) });
    await run('grantwatch.scanNow');
    rows.push(await typing(name, `\`${name}\`, beside ${others} files`));
  }
  rows.push([
    'Longest block in Scan Now, in that workspace',
    await longestBlock(() => run('grantwatch.scanNow')),
    50,
    ' ms',
  ]);
  return [...rows, ...(await withLargeState())];
}

exports.run = async () => {
  const result = await measure().then(
    (rows) => ({ rows }),
    ({ stack }) => ({ error: stack }),
  );
  writeFileSync(process.env.GRANTWATCH_TEST_RESULT, JSON.stringify(result));
};
