import assert from 'node:assert/strict';
import { partsOfChanges, planRevert, toWarnOf } from '../../src/app/revert.ts';
import { hookCommands } from '../../src/core/agents/own-hook.ts';
import { describeChange } from '../../src/core/drift/index.ts';
import { drift, load } from '../support/memory.js';

const CLAUDE = '.claude/settings.json';
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const allow = (...rules) => json({ permissions: { allow: rules } });

/** Revert, for a warning about `before` -> `after`, once the file holds `latest`. */
function revert(path, before, after, latest = after) {
  const sourceOf = (text) => load({ [path]: text }).sources[0];
  const changes = [{ before: sourceOf(before), after: sourceOf(after) }];
  const partsAt = (text) => partsOfChanges(drift({ [path]: before }, { [path]: text }), changes);
  const { fixes, missed } = planRevert(toWarnOf(partsAt(after), 'medium'), partsAt(latest), []);
  return { text: fixes[0]?.text ?? latest, missed: missed.map(describeChange) };
}

const policy = (prefix, decision) =>
  `[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = ${prefix}\ndecision = "${decision}"\npriority = 1\n`;
const prefixRule = (word, decision) =>
  `prefix_rule(pattern = ["${word}"], decision = "${decision}")\n`;
const deny = ['Bash(tox)', 'Bash(sudo *)', 'Bash(sudo ls)', 'Read(.env)', 'Write(x)'];

const guarding = (...commands) => ({
  PreToolUse: [
    { matcher: 'Bash', hooks: commands.map((command) => ({ type: 'command', command })) },
  ],
});

const gate = { hooks: [{ type: 'command', command: hookCommands('claude', false).posix }] };
const gated = { PreToolUse: [gate, ...guarding('./a.sh').PreToolUse], PostToolUse: [gate] };

/** Each has a file with guards, and the same without them. */
const cases = {
  'a whole deny list': [
    CLAUDE,
    (other) => json({ permissions: { deny, allow: ['Bash(make)'] }, model: other }),
    (other) => json({ permissions: { allow: ['Bash(make)'] }, model: other }),
  ],
  'a deny list and the hooks beside it': [
    CLAUDE,
    (other) => json({ hooks: guarding('./a.sh', './b.sh'), permissions: { deny }, model: other }),
    (other) => json({ model: other }),
  ],
  'a deny rule and one hook of a group': [
    CLAUDE,
    (other) => json({ hooks: guarding('./a.sh', './b.sh'), permissions: { deny }, model: other }),
    (other) =>
      json({ hooks: guarding('./b.sh'), permissions: { deny: ['Bash(tox)'] }, model: other }),
  ],
  'deny rules that became ask rules': [
    CLAUDE,
    (other) => json({ permissions: { deny, allow: ['Bash(make)'] }, model: other }),
    (other) => json({ permissions: { ask: deny, allow: ['Bash(make)'] }, model: other }),
  ],
  'deny rules that joined the ask rules': [
    CLAUDE,
    (other) => json({ permissions: { deny, ask: ['Bash(tox)', 'Bash(a)'] }, model: other }),
    (other) => json({ permissions: { ask: [...deny, 'Bash(a)'] }, model: other }),
  ],
  "Codex's forbidden that became a prompt": [
    '.codex/rules/a.rules',
    (other) => `# ${other}\n${prefixRule('sudo', 'forbidden')}${prefixRule('make', 'allow')}`,
    (other) => `# ${other}\n${prefixRule('sudo', 'prompt')}${prefixRule('make', 'allow')}`,
  ],
  "the gate's own hooks": [
    CLAUDE,
    (other) => json({ hooks: gated, permissions: { deny }, model: other }),
    (other) => json({ model: other }),
  ],
  "the gate's own hooks beside another": [
    CLAUDE,
    (other) => json({ hooks: gated, permissions: { deny }, model: other }),
    (other) => json({ hooks: guarding('./a.sh'), model: other }),
  ],
  'tables that became null': [
    CLAUDE,
    (other) => json({ hooks: gated, permissions: { deny }, model: other }),
    (other) => json({ hooks: null, permissions: null, model: other }),
  ],
  "VS Code's terminal rules that became null": [
    '.vscode/settings.json',
    (other) => json({ 'chat.tools.terminal.autoApprove': { ls: false, tox: false }, other }),
    (other) =>
      json({
        'chat.tools.terminal.autoApprove': null,
        'chat.tools.global.autoApprove': true,
        other,
      }),
  ],
  'the head of a list on one line': [
    CLAUDE,
    (other) => `{"permissions": {"deny": ["Bash(sudo *)", "Bash(a)", "Bash(b)"]}, "x": "${other}"}`,
    (other) => `{"permissions": {"deny": ["Bash(b)"]}, "x": "${other}"}`,
  ],
  "VS Code's terminal rules": [
    '.vscode/settings.json',
    (other) =>
      json({
        'chat.tools.terminal.autoApprove': { 'git push': false, tox: false, git: true },
        other,
      }),
    (other) => json({ 'chat.tools.terminal.autoApprove': { git: true }, other }),
  ],
  "Gemini's policy rules": [
    '~/.gemini/policies/a.toml',
    (other) => `# ${other}\n${policy('["sudo", "tox"]', 'deny')}\n${policy('"make"', 'allow')}`,
    (other) => `# ${other}\n${policy('"make"', 'allow')}`,
  ],
  "Codex's rules": [
    '.codex/rules/a.rules',
    (other) =>
      `# ${other}\n${prefixRule('sudo', 'forbidden')}${prefixRule('tox', 'prompt')}${prefixRule('make', 'allow')}`,
    (other) => `# ${other}\n${prefixRule('make', 'allow')}`,
  ],
  "Codex's sandbox": [
    '.codex/config.toml',
    (other) => `web_search = "disabled"\nsandbox_mode = "read-only"\nmodel = "${other}"\n`,
    (other) => `sandbox_mode = "danger-full-access"\nmodel = "${other}"\n`,
  ],
};

describe('Revert', () => {
  for (const [name, [path, guarded, bare]] of Object.entries(cases)) {
    it(`restores ${name} in place, and keeps the rest of the change`, () => {
      assert.deepEqual(revert(path, guarded('a'), bare('a')), { text: guarded('a'), missed: [] });
      assert.deepEqual(revert(path, guarded('a'), bare('z')), { text: guarded('z'), missed: [] });
    });
  }

  for (const wrong of [null, false, 0, '', 'Bash(tox)', {}]) {
    it(`restores a deny list that became ${JSON.stringify(wrong)}`, () => {
      const file = (list, model) =>
        json({ permissions: { deny: list, allow: ['Bash(make)'] }, model });
      assert.equal(revert(CLAUDE, file(deny, 'a'), file(wrong, 'a')).text, file(deny, 'a'));
      assert.equal(revert(CLAUDE, file(deny, 'a'), file(wrong, 'z')).text, file(deny, 'z'));
    });
  }

  it("restores Gemini's deny that became a question", () => {
    const file = (decision) =>
      `${policy('["sudo", "tox"]', decision)}\n${policy('"make"', 'allow')}`;
    const { text } = revert('~/.gemini/policies/a.toml', file('deny'), file('ask_user'));
    assert.equal(text, file('deny'));
  });

  it('keeps an ask rule that is no copy of a lost deny', () => {
    const before = json({ permissions: { deny } });
    const after = json({ permissions: { ask: [...deny, 'Bash(a)'] } });
    const { permissions } = JSON.parse(revert(CLAUDE, before, after).text);
    assert.deepEqual(permissions, { deny, ask: ['Bash(a)'] });
  });

  it('makes the guards hold again where a null for the allows dropped the file', () => {
    const file = (list) => json({ permissions: { deny, allow: list } });
    assert.equal(revert(CLAUDE, file(['Bash(make)']), file(null)).text, file(undefined));
  });

  it('leaves out a gate that was uninstalled after the warning', () => {
    const hooks = { PreToolUse: [gate] };
    const before = json({ hooks, permissions: { deny } });
    const { text } = revert(CLAUDE, before, json({ hooks }), json({}));
    assert.deepEqual(JSON.parse(text), { permissions: { deny } });
  });

  it('brings back the layout that a script lost', () => {
    const before = `{\n\t"permissions": { "deny": ["Bash(sudo *)"], "allow": ["Bash(make)"] }\n}`;
    assert.equal(revert(CLAUDE, before, allow('Bash(make)')).text, before);
  });

  it('puts a hook back into a list of TOML tables', () => {
    const group = (name) =>
      `[[hooks.PreToolUse]]\nmatcher = "${name}"\n[[hooks.PreToolUse.hooks]]\ntype = "command"\ncommand = "./${name}.sh"\n`;
    const before = `sandbox_mode = "read-only"\n${group('a')}${group('b')}`;
    const after = `sandbox_mode = "danger-full-access"\n${group('b')}`;
    assert.equal(revert('.codex/config.toml', before, after).text, before);
  });

  it('leaves neither a new list nor a new layout behind, where a script only added', () => {
    const before = '{ "model": "a" }';
    const after = json({ model: 'a', permissions: { allow: ['Bash(sudo *)'] } });
    assert.equal(revert(CLAUDE, before, after).text, before);
  });

  it('finds a grant that was respelled, and leaves a later one alone', () => {
    const latest = allow('Bash(git push:*)', 'Bash(ssh *)');
    assert.deepEqual(revert(CLAUDE, allow(), allow('Bash(git push *)'), latest), {
      text: allow('Bash(ssh *)'),
      missed: [],
    });
  });

  it('says what it did not find', () => {
    assert.deepEqual(revert(CLAUDE, allow(), allow('Bash(sudo *)'), allow('Bash(ssh *)')), {
      text: allow('Bash(ssh *)'),
      missed: ['+ Bash(sudo *)'],
    });
  });
});
