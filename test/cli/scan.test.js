import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { Scratch } from '../support/scratch.js';

const CLAUDE = '.claude/settings.json';
const allow = (...rules) => ({ permissions: { allow: rules } });

describe('grantwatch scan', () => {
  it('leads with what to fix, ends with a count, and exits 1', () => {
    const { code, stdout, stderr } = new Scratch({ [CLAUDE]: allow('Bash(git status)', 'Bash(git push *)') }).run(['scan']);
    assert.deepEqual([code, stderr, stdout.split('\n')], [1, '', [
      '.claude/settings.json:5  high  dangerous-grant  Bash(git push *)',
      '  runs without asking: git push --force origin main (overwrites history on the remote)',
      '  safer: replace it with the few exact commands that you use',
      '',
      '1 finding: 1 high. Read 2 grants in 1 file (Claude Code).',
      '',
    ]]);
  });

  it('honours --fail-on and --scope', () => {
    const scratch = new Scratch({ [CLAUDE]: allow('Bash(cargo *)'), [`~/${CLAUDE}`]: allow('Bash') }, { git: false });
    assert.deepEqual([['--fail-on', 'high'], ['--fail-on=high', '--scope=project'], ['--scope=project']].map((flags) => scratch.run(['scan', ...flags]).code), [1, 0, 1]);
  });

  it('prints the JSON of the contract', () => {
    const { version, files, grants: [{ id, reason, ...grant }] } = new Scratch({ [`~/${CLAUDE}`]: allow('Bash(npm *)') }).json('scan');
    assert.deepEqual([version, files], [1, [{ path: `~/${CLAUDE}`, agent: 'claude', scope: 'user' }]]);
    assert.deepEqual(grant, { path: `~/${CLAUDE}`, line: 4, column: 7, agent: 'claude', scope: 'user', effect: 'allow', kind: 'terminal', text: 'Bash(npm *)', risk: 'high' });
    assert.match(`${id} ${reason}`, /^[\da-f]{12} Publishes/);
  });

  it('finds git-ignored files in a monorepo, and none in node_modules', () => {
    const scratch = new Scratch({ '.gitignore': '.claude/\n', 'my café/.claude/settings.local.json': allow('Bash(make)'), [`node_modules/a/${CLAUDE}`]: allow('Bash') });
    assert.deepEqual(scratch.findings('scan'), ['local-widens my café/.claude/settings.local.json:4']);
  });

  it('reads files as people save them', () => {
    const text = JSON.stringify(allow('Bash(sudo *)'), null, 2);
    const scratch = new Scratch({ [`a/${CLAUDE}`]: `\uFEFF${text.replaceAll('\n', '\r\n')}`, [`b/${CLAUDE}`]: Buffer.from(`\uFEFF${text}`, 'utf16le'), [`c/${CLAUDE}`]: '' });
    assert.deepEqual(scratch.findings('scan'), [`dangerous-grant a/${CLAUDE}:4`, `dangerous-grant b/${CLAUDE}:4`, `unreadable b/${CLAUDE}:1`]);
  });

  it('names what it cannot read, and audits the rest', () => {
    const scratch = new Scratch({ [`large/${CLAUDE}`]: Buffer.alloc(9 << 20, ' '), [`fine/${CLAUDE}`]: allow('Bash') });
    for (const name of ['pipe', 'loop']) mkdirSync(scratch.path(`${name}/.claude`), { recursive: true });
    execFileSync('mkfifo', [scratch.path(`pipe/${CLAUDE}`)]);
    symlinkSync('settings.json', scratch.path(`loop/${CLAUDE}`));
    symlinkSync('.', scratch.path('again'));
    assert.deepEqual(scratch.findings('scan'), [`unrestricted fine/${CLAUDE}:4`, ...['large', 'loop', 'pipe'].map((name) => `unreadable ${name}/${CLAUDE}:1`)]);
  });

  it("follows a link to an agent's folder", () => {
    const scratch = new Scratch({ 'shared/settings.json': allow('Bash(make)') });
    symlinkSync('shared', scratch.path('.claude'));
    scratch.commit().write({ 'shared/settings.json': allow('Bash(make)', 'Bash(cargo *)') });
    assert.deepEqual(scratch.findings('diff'), [`widened ${CLAUDE}:5`]);
  });
});

describe('usage errors', () => {
  const refuses = (args, pattern, files) => () => {
    const { code, stdout, stderr } = new Scratch(files).run(args);
    assert.deepEqual([code, stdout], [2, '']);
    assert.match(stderr, pattern);
  };
  it('suggest the nearest command', refuses(['sacn'], /no command "sacn". Did you mean scan\?/));
  it('suggest the nearest flag', refuses(['scan', '--failon=low'], /no flag --failon. Did you mean --fail-on\?/));
  it('suggest the nearest value', refuses(['scan', '--format', 'jsn'], /Did you mean json\?/));
  it('name a folder that is not there', refuses(['scan', 'nowhere'], /nowhere is not a folder/));
  it('name an unknown setting with its line', refuses(['scan'], /config.json:2: unknown setting "exlude". Did you mean exclude\?/, { '.grantwatch/config.json': { exlude: [] } }));
  it('name an unknown rule id', refuses(['scan'], /Did you mean mcp-unpinned\?/, { '.grantwatch/config.json': { ignore: [{ rule: 'mcp-unpined', reason: 'x' }] } }));
  it('ask for one action', refuses(['explain', '--shell=ls', '--read=a'], /needs one action/));
});

describe('grantwatch explain', () => {
  it('gives the risk, the decision and the line behind it', () => {
    const { risk, agents } = new Scratch({ [CLAUDE]: { permissions: { deny: ['Bash(git push *)'] } } }).json('explain', '--shell=make && git push -f');
    assert.deepEqual([risk, agents], ['high', { claude: { decision: 'deny', sandboxed: false, part: 'git push -f', because: [{ path: CLAUDE, line: 4, text: 'Bash(git push *)' }] } }]);
  });
});
