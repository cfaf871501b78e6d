import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writesOf } from '../../../src/core/calls/shell-writes.ts';
import { invocationsOf } from '../../../src/core/shell/invocations.ts';
import { withResultOfSed } from '../../../src/gate/judge/sed.ts';
import { LINUX } from '../../support/memory.js';

const TEXT = '{\r\n  "version": "1.2.3",\n\n  "a/b": "x+y (z) $1 a|b {2}",\n  "é": "aaa ab"\n}';

function foreseen(line) {
  const writes = invocationsOf(line).list.flatMap((each) => writesOf(each, LINUX));
  return withResultOfSed(writes.find(({ path }) => path.endsWith('/file'))).apply(TEXT);
}

describe('the result of sed -i', () => {
  for (const words of String.raw`s/a/b/
    s/a/b/g
    's/"version": ".*"/"version": "2.0.0"/'
    's/1\.2\.[0-9]*/&-beta \& $1 $&/'
    's/\([0-9]\)\.\([0-9]\)/\2.\10/'
    -E 's/([0-9]+)\.([0-9]?)/\2-\1/g'
    -E 's/x\+y \(z\)/w/'
    's/x+y (z)/w/;s/a|b {2}/c/'
    's|a/b|c\|d|'
    's/a\/b/c\/d/'
    's/^[[:space:]]*//'
    's/.$/!/'
    's/"."/e/'
    's/$/;/'
    /version/d
    '/^$/d; 1d'
    '4s/"[^"]*"/k/'
    -e '/é/s/a/b/g' -e 's#b b#\\#'`.split(/\n\s*/)) {
    it(`is that of the real sed for ${words}`, () => {
      const env = { ...process.env, LC_ALL: 'C.UTF-8' };
      const real = execFileSync('sh', ['-c', `sed ${words}`], { input: TEXT, env }).toString();
      assert.notEqual(real, TEXT);
      assert.equal(foreseen(`sed -i ${words} file`), real);
    });
  }

  it('is the same for each way to write the flag', () => {
    for (const flag of ["-i ''", '-i.bak', '--in-place', '-Ei']) {
      assert.equal(foreseen(`sed ${flag} s/version/v/ file`), TEXT.replace('version', 'v'), flag);
    }
  });

  it('stays unseen where it is not certain', () => {
    for (const words of String.raw`-n s/a/b/p
      -z s/a/b/
      -f edits.sed
      s/a/b/e
      s/a/b/2
      's/a/b/;r other'
      '1a text'
      1,2d
      "s/a/$B/"
      's/a/\x2d/'
      's/a/\U&/'
      's/a\|ab/c/'
      -E 's/a|ab/c/'
      -E 's/a?(ab)?/c/'
      -E 's/a*?/c/'
      -E 's/(?:a)/c/'
      's/\<a/c/'
      's/[\n]/c/'
      's/a*/c/g'
      's//c/'`.split(/\n\s*/)) {
      assert.equal(foreseen(`sed -i ${words} file`), undefined, words);
    }
    assert.equal(foreseen('cat more | xargs sed -i s/a/b/ file'), undefined);
  });
});
