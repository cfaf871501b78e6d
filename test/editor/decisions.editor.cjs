const assert = require('node:assert/strict');
const vscode = require('vscode');
const {
  CLAUDE,
  allow,
  diagnostics,
  given,
  open,
  run,
  until,
  uri,
  write,
} = require('./workbench.cjs');

const CONFIG = '.grantwatch/config.json';

describe('decisions in the editor', () => {
  it('answers Would This Run? for each agent in use, and opens the grant behind an answer', async () => {
    await given({
      [CLAUDE]: { permissions: { deny: ['Bash(git push *)'] } },
      '.codex/config.toml': '',
    });
    const items = await run('grantwatch.wouldThisRun', 'make && git push');
    assert.deepEqual(
      items.slice(2, 4).map(({ label }) => label),
      ['Claude Code: is refused', 'Codex: runs in the sandbox'],
    );
    assert.deepEqual(
      [items[2].description, items[2].detail],
      ['Bash(git push *) at .claude/settings.json:4', 'Decided by: git push'],
    );
    const { document, selection } = await until('the file', async () => {
      await run('workbench.action.acceptSelectedQuickOpenItem');
      return vscode.window.activeTextEditor;
    });
    assert.equal(document.getText(selection), '"Bash(git push *)"');
  });

  it('shows on hover what a grant lets run, and what it does not', async () => {
    await given({ [CLAUDE]: allow('Bash(make test)') });
    await open(CLAUDE);
    const hovers = await run(
      'vscode.executeHoverProvider',
      uri(CLAUDE),
      new vscode.Position(3, 10),
    );
    assert.match(
      hovers.flatMap(({ contents }) => contents.map(({ value }) => value)).join(),
      /Lets run:\n- `make test`\n\nDoes not let run:\n- `make test --verbose`/,
    );
  });

  it('says on hover who added a grant, and that another is not committed', async () => {
    await given({ [CLAUDE]: allow('Bash(make origin)') });
    write({ [CLAUDE]: allow('Bash(make origin)', 'Bash(make later)') });
    await run('grantwatch.scanNow');
    await open(CLAUDE);
    const hoverOn = async (line) => {
      const at = new vscode.Position(line, 10);
      const hovers = await run('vscode.executeHoverProvider', uri(CLAUDE), at);
      return hovers.flatMap(({ contents }) => contents.map(({ value }) => value)).join('\n');
    };
    assert.match(await hoverOn(3), /Added by test on \d{4}-\d\d-\d\d, in `[\da-f]{8}`: baseline/);
    assert.match(await hoverOn(4), /Not committed yet/);
  });

  it('checks expectations, and the file against its schema', async () => {
    await given({
      [CLAUDE]: allow('Bash(git *)'),
      [CONFIG]: {
        version: 1,
        expect: [
          { action: { kind: 'shell', command: 'git push -f' }, decision: 'deny' },
          { decision: 'deny' },
        ],
      },
    });
    assert.ok(diagnostics(CONFIG).some(({ code }) => code === 'expectation-failed'));
    await open(CONFIG);
    await until(
      'the schema to apply',
      () =>
        vscode.languages
          .getDiagnostics(uri(CONFIG))
          .some(({ message }) => message.includes('Missing property "action"')),
      50_000,
    );
  });
});
