import assert from 'node:assert/strict';
import { decide, scan } from '../../../support/memory.js';

const denying = (regex, key = 'commandRegex') => ({
  '~/.gemini/policies/a.toml': `[[rule]]\ntoolName = "run_shell_command"\n${key} = '${regex}'\ndecision = "deny"\npriority = 100\n`,
});
const remarks = (files) =>
  scan(files).findings.map(({ rule, risk, line }) => `${rule} ${risk} ${line}`);

describe("a regex in Gemini CLI's policies", () => {
  for (const regex of [
    '^(rm|sudo) ',
    '^rm|^sudo',
    '(^rm|^sudo)',
    '(?i)^rm (a|b)',
    'rm (a|b)$',
    '^rm [^"]*$',
  ]) {
    it(`${regex} is a dead guard`, () => {
      assert.deepEqual(remarks(denying(regex)), ['ineffective-rule medium 3']);
      assert.equal(decide('gemini', denying(regex), 'rm a').verdict, 'ask');
    });
  }

  it('is reported where only one of its choices is dead, and the others hold', () => {
    const files = denying('^rm |sudo ');
    assert.deepEqual(remarks(files), ['ineffective-rule medium 3']);
    assert.equal(decide('gemini', files, 'rm a').verdict, 'ask');
    assert.equal(decide('gemini', files, 'sudo a').verdict, 'deny');
    assert.deepEqual(remarks(denying('rm( |$)')), ['ineffective-rule low 3']);
  });

  for (const regex of ['(rm|sudo) ', 'rm .*$', 'rm [^x]', 'rm \\$?a']) {
    it(`${regex} holds`, () => {
      assert.deepEqual(remarks(denying(regex)), []);
      assert.equal(decide('gemini', denying(regex), 'rm a').verdict, 'deny');
    });
  }

  it('is dead as an argsPattern that starts as if there were no JSON around the command', () => {
    for (const regex of ['^(rm|sudo) ', '^rm|^sudo', '^rm|sudo']) {
      assert.deepEqual(
        remarks(denying(regex, 'argsPattern')),
        ['ineffective-rule medium 3'],
        regex,
      );
    }
    assert.deepEqual(remarks(denying('"command":"(rm|sudo) ', 'argsPattern')), []);
  });
});
