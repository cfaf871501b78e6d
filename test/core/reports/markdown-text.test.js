import assert from 'node:assert/strict';
import { escaped } from '../../../src/core/reports/markdown-text.ts';

describe('text in Markdown', () => {
  it('stays as it is where nothing would be drawn', () => {
    const texts = [
      'runs without asking: ls!',
      'keep Bash(npm test *), or ~/.ssh and $HOME',
      'mcp__github__delete_repo',
      'a && b | c > d',
      'C:\\Users\\dev',
    ];
    for (const text of texts) assert.equal(escaped(text), text);
  });

  it('cannot become markup, a link or a mention', () => {
    const expected = {
      '![a](b) <img src=x> `c`': '!\\[a\\](b) \\<img src=x> \\`c\\`',
      'a *b* _c_ ~~d~~ $e$ &lt;': 'a *b\\* _c\\_ ~\\~d\\~\\~ $e\\$ \\&lt;',
      '\\[a': '\\\\\\[a',
      '# a': '\\# a',
      '1. a': '1\\. a',
      'ask @team, see #12 or https://a.example.': 'ask `@team`, see `#12` or `https://a.example`.',
      'www.a.example me@a.example :tada:': '`www.a.example` `me@a.example` `:tada:`',
    };
    for (const [text, markdown] of Object.entries(expected)) assert.equal(escaped(text), markdown);
  });

  it('sets a quotation as code where it stands by itself', () => {
    assert.equal(
      escaped('Bash(make) runs: make (maker)', ['make']),
      'Bash(make) runs: `make` (maker)',
    );
  });
});
