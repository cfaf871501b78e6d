import assert from 'node:assert/strict';
import { ruling } from '../../support/gate.js';
import { hooks, within } from '../../support/plugins.js';
import { Scratch } from '../../support/scratch.js';

const KIT = { '.claude-plugin/plugin.json': { name: 'kit' } };

/** The gate's answer to Claude Code's Write tool. */
function writing(scratch, name, content) {
  const input = JSON.stringify({
    session_id: 's',
    cwd: scratch.project,
    hook_event_name: 'PreToolUse',
    tool_name: 'Write',
    tool_input: { file_path: `${scratch.project}/${name}`, content: JSON.stringify(content) },
  });
  const { stdout } = scratch.run(['hook', 'claude'], { input });
  return JSON.parse(stdout || '{}').hookSpecificOutput?.permissionDecision ?? 'none';
}

describe('the gate and plugins', () => {
  it('holds a new hook of a plugin, and not the same file elsewhere', () => {
    const scratch = new Scratch(within('plugins/one', KIT)).commit();
    assert.equal(writing(scratch, 'plugins/one/hooks/hooks.json', hooks()), 'ask');
    assert.equal(writing(scratch, 'other/hooks/hooks.json', hooks()), 'none');
  });

  it('holds the manifest that makes a skill a plugin', () => {
    const manifest = '.claude/skills/one/.claude-plugin/plugin.json';
    assert.equal(writing(new Scratch().commit(), manifest, { name: 'kit' }), 'ask');
  });

  it('holds an edit that it cannot see only where the plugin is in force', () => {
    const files = { ...within('plugins/one', KIT), ...within('.claude/skills/one', KIT) };
    const scratch = new Scratch(files).commit();
    const answerTo = (folder) =>
      ruling(scratch, `./bump.sh > ${folder}/.claude-plugin/plugin.json`).answer;

    assert.equal(answerTo('plugins/one'), 'none');
    assert.equal(answerTo('.claude/skills/one'), 'ask');
  });
});
