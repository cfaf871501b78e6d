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
  it('keeps the advice on trust out of the toast, however the reason words it', () => {
    const trust = 'grantwatch gate trust make';
    const outline = { lead: 'Overwrites history', items: [] };
    const advised = question({ reason: `Overwrites history. Or: ${trust}`, outline, trust });
    assert.equal(
      toastOf(advised),
      'Codex wants to run: git push -f · high risk: Overwrites history',
    );
    assert.match(cardOf(advised).markup, /<code>grantwatch gate trust make<\/code>/);
  });

  it('shows the reason of a hook of 0.2.0, which sends no outline', () => {
    const { heading, items } = reasonOf(question());
    assert.deepEqual([heading, items], ['Overwrites history', []]);
  });

  it('shows the changes of a widening as a list, and the worst in the toast', () => {
    const widening = question({ outline: { lead: 'Widens', items: ['Bash(*)', 'Bash(tox)'] } });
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
    const { markup } = cardOf(
      question({ folder: text, outline: { lead: text, items: [text] }, trust: text, text }),
    );
    assert.doesNotMatch(markup, /<img|\u202e/);
    assert.match(markup, />&#60;img src=x&#62;<mark>\\u\{202e\}<\/mark><\/div>/);
  });
});
