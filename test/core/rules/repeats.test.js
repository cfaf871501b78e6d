import assert from 'node:assert/strict';
import { auditText } from '../../../src/core/reports/text.ts';
import { brief, claude, mcp, scan, terminalRules } from '../../support/memory.js';

const textOf = (audit) => auditText(audit, { colour: false, all: true, whenClean: '' });
const times = (text, phrase) => text.split(phrase).length - 1;

describe("a skill's allowed-tools", () => {
  const skill = (...tools) => ({
    '.claude/skills/ship/SKILL.md': `---\nallowed-tools:\n${tools.map((tool) => `  - ${tool}\n`).join('')}---\n`,
  });

  it('are one finding, at the worst grant, that names the others', () => {
    const audit = scan(skill('Bash(npm publish *)', 'Bash(git push *)', 'Bash(git status)'));
    assert.deepEqual(brief(audit), ['dangerous-grant high 4']);
    assert.match(audit.findings[0].detail, /^while this skill runs.*: Bash\(npm publish \*\)$/);
  });

  it('are one finding where a whole tool is among them', () =>
    assert.deepEqual(brief(scan(skill('Read', 'Bash', 'Bash(git push *)'))), [
      'unrestricted high 4',
    ]));
});

describe('what several places repeat', () => {
  it('is one rule in the text, however each agent spells it', () => {
    const audit = scan({
      ...claude({ allow: ['Bash(git push *)'] }),
      ...terminalRules({ 'git push': true }),
      'trees/fix/.claude/settings.json': { permissions: { allow: ['Bash(git push *)'] } },
    });
    assert.equal(audit.findings.length, 3);

    const text = textOf(audit);
    assert.equal(times(text, 'dangerous-grant'), 1);
    assert.match(text, /also in \.vscode\/settings\.json:3 {2}git push\n/);
    assert.match(text, /also in trees\/fix\/\.claude\/settings\.json:4\n/);
    assert.match(text, /1 finding: 1 high/);
  });

  it('is one server in the text', () => {
    const servers = { docs: { command: 'npx', args: ['-y', 'docs-mcp'] } };
    const audit = scan({ ...mcp(servers), '.gemini/settings.json': { mcpServers: servers } });
    assert.equal(audit.findings.length, 2);
    assert.equal(times(textOf(audit), 'mcp-unpinned'), 1);
  });

  it('is one package, however many servers run it', () => {
    const server = (name, part) => ({ command: 'npx', args: ['-y', name, part] });
    const many = [...'abcdefgh'].map((part) => [part, server('kit-mcp', part)]);
    const audit = scan(mcp({ ...Object.fromEntries(many), other: server('docs-mcp', 'a') }));
    assert.equal(audit.findings.length, 9);
    assert.equal(times(textOf(audit), 'mcp-unpinned'), 2);
    assert.equal(times(textOf(audit), 'also in'), 7);

    const short = auditText(audit, { colour: false, all: false, whenClean: '' });
    assert.equal(times(short, 'also in'), 5);
    assert.match(short, /and in 2 more places, which --all shows/);
  });

  it('is one script that starts one agent in several ways', () => {
    const lines = ['codex --yolo', 'codex exec -s danger-full-access', 'gemini --yolo'];
    const text = textOf(scan({ 'run.sh': lines.join('\n') }));
    assert.match(text, /also in run\.sh:2 {2}--sandbox danger-full-access\n/);
    assert.match(text, /2 findings: 2 high/);
  });

  it('is one shell, however many skills have it and whatever else they have', () => {
    const tools = ['Bash', 'Bash, Read', 'Write, Bash', 'Read'];
    const skills = tools.map((each, index) => [
      `.claude/skills/s${index}/SKILL.md`,
      `---\nallowed-tools: ${each}\n---\n`,
    ]);
    const audit = scan({ ...Object.fromEntries(skills), ...claude({ allow: ['Bash'] }) });
    assert.equal(audit.findings.length, 5);
    assert.equal(times(textOf(audit), 'also in .claude/skills'), 2);
    assert.match(textOf(audit), /3 findings: 3 high/);
  });

  it('is one slip, however many files have copied it', () => {
    const agent = '---\npermissions:\n  bash: deny\n---\n';
    const audit = scan({ '.opencode/agents/a.md': agent, '.opencode/agents/b.md': agent });
    assert.equal(audit.findings.length, 2);
    assert.match(textOf(audit), /also in \.opencode\/agents\/b\.md:2\n[^]*1 finding: /);
  });

  it('is not two rules that only share a witness', () => {
    const text = textOf(scan(claude({ allow: ['Bash(git *)', 'Bash(git push *)'] })));
    assert.equal(times(text, 'dangerous-grant'), 2);
  });
});
