import assert from 'node:assert/strict';
import { agentById } from '../../../src/core/agents/index.ts';
import { GATED_AGENTS } from '../../../src/core/agents/own-hook.ts';
import { effectsOf } from '../../../src/core/calls/tools.ts';
import { reveal } from '../../../src/core/secrets/mask.ts';
import { questionOn } from '../../../src/gate/ask/question.ts';
import { visibleLine } from '../../../src/phone/visible.ts';

describe('what a person is shown', () => {
  it('names each agent as the audit does', () => {
    const input = { command: 'ls' };
    const nameOf = (agent) =>
      questionOn(
        { agent, input, ...effectsOf('Bash', input) },
        { risk: 'low', reason: '' },
        { folder: '/p' },
      ).agent;
    assert.deepEqual(
      GATED_AGENTS.map(nameOf),
      GATED_AGENTS.map((id) => agentById(id).name),
    );
  });

  for (const [where, show] of Object.entries({
    'on the computer': reveal,
    'on the phone': visibleLine,
  })) {
    it(`spells out what hides, and leaves ordinary text and emoji alone, ${where}`, () => {
      assert.equal(
        show('a\u202e\u3164\ufe0f\u200d1\ufe0f\u2800\r\n😀\ufe0f\ufe0f\u{e0101}'),
        'a\\u{202e}\\u{3164}\\u{fe0f}\\u{200d}1\\u{fe0f}\\u{2800}\\r\\n😀\ufe0f\\u{fe0f}\\u{e0101}',
      );
      const ordinary = 'café 한국어 日本語 ⚠️ 1️⃣ 👩🏽‍💻 ❤️‍🔥';
      assert.equal(show(ordinary), ordinary);
    });
  }

  it('marks a false space on the phone alone, since file names hold them', () =>
    assert.deepEqual([visibleLine('a\u00a0b'), reveal('a\u00a0b')], ['a\\u{a0}b', 'a\u00a0b']));
});
