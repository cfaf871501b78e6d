import assert from 'node:assert/strict';
import { cardOf } from '../../../src/extension/waiting/card.ts';
import { isShort, reasonOf, toastOf } from '../../../src/extension/waiting/wording.ts';

const question = (fields) => ({
  agent: 'Codex',
  folder: '/p',
  risk: 'high',
  reason: 'Overwrites history',
  text: 'git push -f',
  ...fields,
});

describe('the wording of a waiting call', () => {
  it('keeps the advice on trust out of the toast, and the warning after it in the reason', () => {
    const trust = "grantwatch gate trust 'git push -f'";
    const reason = `Overwrites history. If this is always fine in this project, a person can run: ${trust}`;
    assert.equal(
      toastOf(question({ reason })),
      'Codex wants to run: git push -f · high risk: Overwrites history.',
    );
    assert.deepEqual(reasonOf(question({ reason: `${reason}. Take care: a part is masked` })), {
      heading: 'Overwrites history. Take care: a part is masked',
      items: [],
      trust,
    });
  });

  it('shows a reason of several lines as a list, and its worst change in the toast', () => {
    const widening = question({ reason: 'Widens\n• Bash(*)\n• Bash(tox)' });
    assert.match(cardOf(widening).markup, /<li>Bash\(\*\)<\/li><li>Bash\(tox\)<\/li>/);
    assert.match(toastOf(widening), /high risk: Widens: Bash\(\*\), and more$/);
    assert.equal(isShort(widening), false);
  });

  it('names a diff by its file', () => {
    const text = '--- a.json\n+++ a.json\n@@ -1 +1 @@\n-a\n+b\n';
    assert.match(toastOf(question({ text })), /^Codex waits for your answer on: edit a\.json … ·/);
  });

  it('takes no text for short that a toast would cut or change', () => {
    const texts = [
      'x'.repeat(161),
      'a\nb',
      'a\tb',
      'a  b',
      '[a](b)',
      'a\u202eb',
      'a\u00a0b',
      'a •••',
    ];
    assert.deepEqual(
      texts.filter((text) => isShort(question({ text }))),
      [],
    );
    assert.equal(isShort(question({ text: 'echo $(date) *é*' })), true);
  });

  it('lets no field of a card be markup, or hide a character', () => {
    const text = '<img src=x>\u202e';
    const { markup } = cardOf(question({ folder: text, reason: `${text}\n${text}`, text }));
    assert.doesNotMatch(markup, /<img|\u202e/);
    assert.match(markup, />&#60;img src=x&#62;<mark>\\u\{202e\}<\/mark><\/div>/);
  });
});
