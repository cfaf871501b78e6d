const assert = require('node:assert/strict');
const { readFileSync, rmSync, writeFileSync } = require('node:fs');
const vscode = require('vscode');
const {
  CLAUDE,
  accepting,
  allow,
  diagnostics,
  extension,
  given,
  json,
  open,
  path,
  read,
  rows,
  run,
  status,
  until,
  write,
} = require('./workbench.cjs');

// In a folder of its own, since other tests have reviewed the one at the top.
const LOCAL = 'web/.claude/settings.local.json';
const CONFIG = '.grantwatch/config.json';
const WORKSPACE = '../both.code-workspace';

const problemRow = (wanted) =>
  until(`the row ${wanted}`, async () =>
    (await rows()).find(({ label, problem }) => problem && label === wanted),
  );
const widenings = async () =>
  (await extension()).audits.findings.filter(({ widening }) => widening).map(({ title }) => title);

async function wouldRun(text) {
  const items = await run('grantwatch.wouldThisRun', text);
  await run('workbench.action.closeQuickOpen');
  return items;
}

/** Starts a test with nothing widened, whatever earlier tests left in the user's files. */
async function start(files) {
  await given(files);
  await accepting(run('grantwatch.markReviewed'));
  assert.deepEqual(await widenings(), []);
}

describe('the open workspace file, beside its folders', () => {
  const original = readFileSync(path(WORKSPACE), 'utf8');
  const approving = (rules) =>
    json({ ...JSON.parse(original), settings: { 'chat.tools.terminal.autoApprove': rules } });

  after(async () => {
    writeFileSync(path(WORKSPACE), original);
    await run('grantwatch.scanNow');
  });

  it('is watched, audited once, and counts in Would This Run?', async () => {
    await start({});
    write({ [WORKSPACE]: approving({ '/.*/': true }) });
    await until('the diagnostic', () => diagnostics(WORKSPACE).length === 1);
    await until('the status', async () =>
      /^Perms: 1 widened · 1 unrestricted/.test(await status()),
    );
    const answers = (await wouldRun('make deploy')).map(({ label }) => label);
    assert.ok(answers.includes('VS Code Copilot: runs without asking'), answers.join('\n'));
  });

  it('has its grant revoked, and keeps its folders', async () => {
    const row = (await rows()).find(
      ({ children, grants }) => !children && grants[0]?.source.path.endsWith('.code-workspace'),
    );
    await run('grantwatch.revoke', row);
    assert.deepEqual(JSON.parse(read(WORKSPACE)), JSON.parse(approving({})));
    await until('the diagnostic to go', () => diagnostics(WORKSPACE).length === 0);
  });
});

describe('Would This Run?', () => {
  const deny = ['Read(./secrets/**)', 'mcp__github__delete_repo'];
  const readings = {
    mcp__github__delete_repo: 'MCP tool: delete_repo of the server github',
    'Read secrets/key.txt': 'Read the file: secrets/key.txt',
    'read "secrets/my key.txt"': 'Read the file: secrets/my key.txt',
  };

  it('shows how it read the input and for which folder, and answers for that', async () => {
    await given({ [CLAUDE]: { permissions: { deny } } });
    for (const [typed, expected] of Object.entries(readings)) {
      const [reading, , answer] = await wouldRun(typed);
      assert.deepEqual(
        [reading.label, reading.description, answer.label],
        [expected, 'in project', 'Claude Code: is refused'],
      );
    }
  });
});

describe('reviewing', () => {
  after(() => rmSync(path(LOCAL), { force: true }));

  it('marks an unreviewed local file at its start, and no rule in it as widened', async () => {
    await start({ '.gitignore': '*.local.json\n' });
    write({ [LOCAL]: allow('Bash(make)', 'Bash(sudo *)') });
    await problemRow('settings.local.json');
    await until('the diagnostics', () => diagnostics(LOCAL).length === 2);
    assert.deepEqual(
      diagnostics(LOCAL)
        .map(({ code, range }) => `${code} ${range.start.line}`)
        .sort(),
      ['dangerous-grant 4', 'local-widens 0'],
    );

    await accepting(run('grantwatch.markReviewed', await problemRow('settings.local.json')));
    assert.deepEqual(await widenings(), []);
  });

  it("accepts one row's widening, and not another in the same file", async () => {
    write({ [LOCAL]: allow('Bash(make)', 'Bash(sudo *)', 'Bash(nox)', 'Bash(curl *)') });
    await accepting(run('grantwatch.markReviewed', await problemRow('+ Bash(nox)')));
    assert.deepEqual(await widenings(), ['+ Bash(curl *)']);
  });
});

describe('accepted findings', () => {
  after(() => rmSync(path(CONFIG), { force: true }));

  it('are counted apart, with the acceptances that match nothing', async () => {
    const entry = { path: CLAUDE, rules: 'dangerous-grant', risk: 'high', reason: 'a test box' };
    const accepted = ['Bash(sudo *)', 'Bash(ssh *)'].map((text) => ({ ...entry, text }));
    await start({ [CLAUDE]: allow('Bash(sudo *)'), [CONFIG]: { version: 1, accepted } });

    const { hover } = await problemRow('Bash(sudo *)');
    assert.ok(hover.includes('Accepted: a test box'));
    const group = (await rows()).find(({ label }) => label === 'Accepted');
    assert.equal(group.description, '1 · 1 unmatched');
    assert.deepEqual(diagnostics(CLAUDE), []);
  });
});

describe('ignoring a finding', () => {
  it('does not count as a widening, but stands in the report', async () => {
    await start({ [CLAUDE]: allow('Bash(sudo *)', 'Bash(curl *)') });
    await run('grantwatch.ignore', await problemRow('Bash(sudo *)'), 'a throwaway machine');
    await run('grantwatch.scanNow');
    assert.doesNotMatch(await status(), /widened/);

    await run('grantwatch.report');
    const report = vscode.window.activeTextEditor.document.getText();
    assert.match(report, /Widened \(1\).*\n\n.*config\.json/);
    assert.match(report, /without asking: `curl/);
    assert.doesNotMatch(report, /\\/);
  });

  it('counts where something else writes the entry', async () => {
    const config = JSON.parse(read(CONFIG));
    config.ignore.push({ rule: 'dangerous-grant', text: 'Bash(curl *)', reason: 'trust me' });
    write({ [CONFIG]: config });
    await open(CONFIG);
    await until('the widening', async () => (await status()).includes('1 widened'));
  });
});

describe('what is not audited', () => {
  it('has a group of its own, and takes the place of OK in the status bar', async () => {
    await start({ [CLAUDE]: json({ startupCommand: 'tools/start' }) });
    await problemRow('startupCommand');
    assert.ok((await rows()).some(({ label }) => label === 'Not audited'));
    await until('the status', async () => (await status()).includes('1 not audited'));
  });
});
