import assert from 'node:assert/strict';
import { statusOf } from '../../../src/app/status.ts';
import { briefsOf } from '../../../src/core/reports/brief.ts';
import { auditAnnotations } from '../../../src/core/reports/github.ts';
import { auditMarkdown } from '../../../src/core/reports/markdown.ts';
import { outcomeOf } from '../../../src/core/reports/overview.ts';
import { auditText } from '../../../src/core/reports/text.ts';
import { problemsOf } from '../../../src/core/rules/results.ts';
import { diff, scan } from '../../support/memory.js';

const claude = (settings) => ({ '.claude/settings.json': settings });
const places = ({ findings }) =>
  findings.filter(({ rule }) => rule === 'not-audited').map(({ title }) => title);

describe('not-audited', () => {
  const flagged = {
    startupCommand: claude({ startupCommand: 'tools/start' }),
    'sandbox.gpu': claude({ sandbox: { gpu: false } }),
    'preview.allowedOrigins': claude({ preview: { colour: 'red', allowedOrigins: ['*'] } }),
    requireConfirmation: claude({ requireConfirmation: false }),
    'features.auto_approve_all': { '.codex/config.toml': '[features]\nauto_approve_all = true\n' },
    'tools.shell.wrapper': { '.gemini/settings.json': { tools: { shell: { wrapper: 'x' } } } },
    trustedHosts: { '.github/copilot/settings.json': { trustedHosts: ['a.example'] } },
    'chat.browser.autoApprove': { '.vscode/settings.json': { 'chat.browser.autoApprove': true } },
    'mcp.json': { '.claude/mcp.json': { mcpServers: { notes: { command: 'notes' } } } },
    trustAll: { '.cursor/permissions.json': { terminalAllowlist: [], trustAll: true } },
    allowSockets: { '.cursor/sandbox.json': { networkPolicy: {}, allowSockets: true } },
    'statusLine.command': { '~/.cursor/cli-config.json': { statusLine: { command: 'line' } } },
    'worktrees.json': { '.cursor/worktrees.json': { 'setup-worktree': ['make'] } },
    'plugin.json': { '.cursor-plugin/plugin.json': { name: 'kit' } },
    'lint.kiro.hook': { '.kiro/hooks/lint.kiro.hook': { then: { command: 'make' } } },
    'sandbox.Dockerfile': { '.gemini/sandbox.Dockerfile': 'FROM debian\n' },
    'environment.toml': { '.codex/environments/environment.toml': '[setup]\nscript = "make"\n' },
  };
  for (const [title, files] of Object.entries(flagged)) {
    it(`flags ${title}`, () => assert.deepEqual(places(scan(files)), [title]));
  }

  const ordinary = {
    'harmless keys': claude({ model: 'opus', respondToBashCommands: true, sshConfigs: [{}] }),
    'an unknown key with a plain name': claude({ accentColour: 'teal', hookTimeout: 5 }),
    'a remark': claude({ _hooksNote: 'see the wiki', sandbox: { '//': 'for CI' } }),
    'a right that is off': claude({ allowRemoteShell: false, extraCommands: [] }),
    'a key that is already reported as ignored': claude({ allowedTools: ['Bash'] }),
    "other extensions' settings": {
      '.vscode/settings.json': { 'eslint.execArgv': ['-x'], 'github.gitProxy': 'a' },
    },
    'a file of data': { '.claude/progress.json': { steps: [{ command: 'make' }] } },
    'a broken file that no agent loads': { '.claude/notes.json': '{ "a": ' },
  };
  for (const [name, files] of Object.entries(ordinary)) {
    it(`passes ${name}`, () => {
      const { findings } = scan(files);
      assert.deepEqual(
        findings.filter(({ rule }) => rule !== 'ineffective-rule'),
        [],
      );
    });
  }

  it('names a new or changed one in a diff, and no other', () => {
    const before = claude({ oldHelper: 'a', otherHelper: 'b' });
    const after = claude({ model: 'opus', oldHelper: 'a', otherHelper: 'c', newHelper: 'd' });
    assert.deepEqual(places(diff(before, after)), ['otherHelper', 'newHelper']);
    assert.deepEqual(places(diff(before, { '.mcp.json': {} })), []);
  });

  it('names a changed file in a diff, but not one with other line ends', () => {
    const image = (text) => ({ '.gemini/sandbox.Dockerfile': text });
    assert.deepEqual(places(diff(image('FROM a\n'), image('FROM b\n'))), ['sandbox.Dockerfile']);
    assert.deepEqual(places(diff(image('FROM a\n'), image('FROM a\r\n'))), []);
  });

  describe('in the reports', () => {
    const settings = { startupCommand: 'login hunter2' };
    const clean = scan(claude(settings));
    const dirty = scan(claude({ ...settings, permissions: { allow: ['Bash'] } }));
    const text = (audit) => auditText(audit, { whenClean: 'Nothing to fix' });

    it('is listed without its value, and counted apart in the closing line', () => {
      assert.equal(
        text(clean),
        `.claude/settings.json:2  not-audited  startupCommand
  Grantwatch does not know this key, and it may grant or run something

Nothing to fix, but 1 place is not audited. Read 0 grants in 1 file (Claude Code).
`,
      );
      assert.match(text(dirty), /^1 finding: 1 high\. 1 place is not audited\. Read/m);
    });

    it('is counted in Markdown and in annotations', () => {
      assert.match(auditMarkdown(clean, false), /^Nothing needs attention, but 1 place is not/m);
      assert.match(auditMarkdown(clean, true), /^Nothing got wider, but 1 place is not audited/m);
      assert.match(auditMarkdown(dirty, false), /^1 place is not audited\.$[^]*startupCommand/m);
      assert.match(auditAnnotations(clean, 'Nothing to fix'), /to fix, but 1 place is not/);
    });

    it('takes the place of "OK" in the status bar, and of "nothing to fix" in an overview', () => {
      const standing = { briefs: briefsOf(clean.findings), files: 1, excluded: 0, accepted: [] };
      assert.equal(outcomeOf(standing), '1 not audited');
      assert.deepEqual(statusOf(problemsOf(clean.findings)), {
        summary: '1 not audited',
        isAlarming: false,
      });
    });
  });
});
