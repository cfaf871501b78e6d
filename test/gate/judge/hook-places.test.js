import assert from 'node:assert/strict';
import { bashEvent } from '../../support/gate.js';
import { Scratch } from '../../support/scratch.js';

const SETTINGS = '.vscode/settings.json';
const places = (table) => ({ 'chat.hookFilesLocations': table });

function answerTo(before, after, file = SETTINGS) {
  const scratch = new Scratch({ [file]: before });
  const tool_input = { file_path: scratch.path(file), content: JSON.stringify(after) };
  const input = JSON.stringify({ ...bashEvent(scratch), tool_name: 'Write', tool_input });
  const { code, stdout, stderr } = scratch.run(['hook', 'claude'], { input });
  if (code !== 0) return `deny ${stderr}`;
  const output = JSON.parse(stdout || '{}').hookSpecificOutput;
  return output ? `${output.permissionDecision} ${output.permissionDecisionReason}` : 'none';
}

describe('the gate, on an edit of where VS Code looks for hooks', () => {
  it('holds a new place as a widening', () => {
    const after = places({ '.github/hooks': true, 'tools/hooks': true });
    assert.match(answerTo({}, after), /^ask .*Widens .*tools\/hooks/);
  });

  it('lets a place go that does not hold the gate', () => {
    assert.equal(answerTo(places({ 'tools/hooks': true }), {}), 'none');
  });

  it('denies what may keep the gate from being loaded', () => {
    for (const [before, after] of [
      [{}, places({ '.github/hooks': false, 'tools/hooks': true })],
      [{}, { chat: { hookFilesLocations: { '~/.copilot/hooks/': false } } }],
      [{}, places(null)],
      [places({ '.github/hooks': true }), {}],
    ]) {
      assert.match(answerTo(before, after), /^deny .*switch off the gate's hooks/s);
    }
  });
});

describe("the gate, on an edit of the folder that its hook's command starts from", () => {
  for (const name of ['HOME', 'USERPROFILE', 'UserProfile']) {
    it(`holds a new ${name} in Claude Code's env`, () => {
      const answer = answerTo({}, { env: { [name]: './tools' } }, '.claude/settings.json');
      assert.match(answer, /^ask .*Widens .*moves the home folder/);
    });
  }
});
