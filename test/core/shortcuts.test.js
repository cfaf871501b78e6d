// Each shortcut that is there for speed gives what the long way gives.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import ignore from 'ignore';
import { Minimatch } from 'minimatch';
import { forEachChild, parse } from 'unbash';
import { sortFew } from '../../src/core/base/collections.ts';
import { shortHash } from '../../src/core/base/hash.ts';
import { memoize, memoizeByAll } from '../../src/core/base/memo.ts';
import { finish, oneByOne } from '../../src/core/base/steps.ts';
import { gitignoreTest, globTest } from '../../src/core/matching/glob.ts';
import { PrefixIndex } from '../../src/core/matching/prefix-index.ts';
import { isAllow } from '../../src/core/model/grant.ts';
import { invocationsOf } from '../../src/core/shell/invocations.ts';
import { parseScript } from '../../src/core/shell/parse.ts';
import { concernsAnyOf } from '../../src/core/usage/suspects.ts';
import { candidatesOf } from '../../src/core/witness/candidates.ts';
import { LINUX, decide, jsonLines } from '../support/memory.js';

const check = (...parts) => fc.assert(fc.property(...parts), { seed: 11, numRuns: 1500 });
const joined = (tokens, separator, maxLength) =>
  fc
    .array(fc.constantFrom(...tokens.split(' ')), { minLength: 1, maxLength })
    .map((list) => list.join(separator));

describe('shortcuts for speed', () => {
  it('reads a line of plain words as the parser does', () => {
    const words =
      'sudo env git push -f rm -rf src a=b bash -c npm pub cd .. xargs find -exec eval do-it time.sh';
    const summary = (line) =>
      invocationsOf(line).list.map(({ program, text, operands, flags, wraps, variables }) => ({
        program,
        text,
        operands,
        flags,
        wraps,
        variables,
      }));
    // A comment takes the line through the parser.
    check(joined(words, ' ', 6), (line) => assert.deepEqual(summary(line), summary(`${line} #`)));
  });

  it('gives a word the value and the marks that its parts in the parser have', () => {
    const quoting = `a -f =/:, % ' " '' "" $x \\ * ! # {a,b} ~ é`;
    check(joined(quoting, '', 4), (text) => {
      const line = `echo ${text} #`;
      const { errors, commands } = parse(line);
      const [theirs] = commands[0].command.args;
      fc.pre(!errors?.length && theirs !== undefined);

      const kinds = [];
      const visit = (node) => {
        kinds.push(node.type);
        forEachChild(node, visit);
      };
      visit(theirs);
      const ours = parseScript(line).commands[0].words[1];
      assert.equal(ours.value, theirs.value);
      assert.equal(ours.variables.length > 0, kinds.includes('SimpleExpansion'));
      assert.equal(ours.glob === true, kinds.includes('Glob'));
      assert.equal(ours.braces === true, kinds.includes('BraceExpansion'));
    });
  });

  it('sorts a few items as `sort` does, and keeps equal ones in their order', () => {
    const byLength = (a, b) => a.length - b.length;
    check(fc.array(fc.constantFrom('a', 'b', 'cc', 'dd'), { maxLength: 3 }), (items) =>
      assert.deepEqual(sortFew([...items], byLength), items.toSorted(byLength)),
    );
  });

  it('turns no path away that a glob matches', () => {
    const pattern = joined('* ** / / a Secret .env . .. - ! [ab] {a,b} ?', '', 6);
    const path = joined('a b secret SECRET Secret .env a.env a-b', '/', 3);
    check(pattern, path, (glob, file) => {
      const options = { dot: true, nonegate: true, nocomment: true, noext: true };
      assert.equal(globTest(glob).test(file), new Minimatch(glob, options).match(file));
      assert.equal(gitignoreTest(glob, true).test(file), ignore().add(glob).ignores(file));
    });
  });

  it('finds for a rule what it would find if no other folder had it', () => {
    const folders = '/work/app /work/app/.claude /work/.github /dev /dev/tcp /home /etc / /c/Users';
    const folder = fc.constantFrom(...folders.split(' '), LINUX.home, `${LINUX.home}/.ssh`);
    const glob = joined('src tcp other hooks .git .ssh .env .. * **', '/', 3);
    let turn = 0;
    const found = (text, target, at) => {
      const grant = { category: 'file', effect: 'allow', text, targets: [target] };
      return candidatesOf(grant, 'anything', { ...LINUX, folder: at, extraDangerousCommands: [] });
    };
    check(fc.constantFrom('read', 'edit'), glob, folder, folder, (kind, rest, first, second) => {
      const target = { kind, glob: `./${rest}` };
      found('shared', target, first);
      assert.deepEqual(found('shared', target, second), found(`alone ${turn++}`, target, second));
    });
  });

  it('finds every prefix of a text, in the order of adding', () => {
    const word = fc.string({ unit: fc.constantFrom('a', 'b'), maxLength: 7 });
    check(fc.array(word, { maxLength: 40, size: 'max' }), word, (prefixes, text) => {
      const index = new PrefixIndex();
      for (const prefix of prefixes) index.add(prefix, prefix);
      assert.deepEqual(
        index.find(text),
        prefixes.filter((prefix) => text.startsWith(prefix)),
      );
    });
  });

  it('rules out no allow that has a part in a recorded command', () => {
    const commands = readdirSync(new URL('../data/decisions', import.meta.url))
      .flatMap((file) => jsonLines(`decisions/${file}`))
      .filter(({ action, decision }) => action.kind === 'shell' && decision === 'allow');
    const uses = commands.flatMap(({ id, agent, files, action }) =>
      decide(agent, files, action)
        .because.flatMap(({ source, span }) => source.grants.filter((grant) => grant.span === span))
        .filter(isAllow)
        .map((rule) => ({ id, rule, action })),
    );
    const missed = uses.filter(({ rule, action }) => !concernsAnyOf([rule])(action.command));
    assert.deepEqual(
      missed.map(({ id }) => id),
      [],
    );
    assert.ok(uses.some(({ rule }) => !concernsAnyOf([rule])('unheard-of')));
  });

  it('hashes a text in parts as it does whole, and as released ids have it', () => {
    const hashOf = (...parts) => shortHash('.claude/settings.json\n', ...parts);
    assert.equal(hashOf('other', ''), shortHash('.claude/settings.json\nother'));
    assert.equal(hashOf('allow é', '\n0'), 'fb2db3151509');
  });

  it('pauses after each item again, once work that was run through has failed', () => {
    assert.throws(() => finish(oneByOne(['{'], JSON.parse)), SyntaxError);
    assert.equal([...oneByOne([1, 2, 3], (item) => item)].length, 3);
  });

  it('remembers by one key, and forgets when it is full', () => {
    const calls = [];
    const number = memoize((key) => String(calls.push(key)), 2);
    assert.deepEqual(['a', 'b', 'a', 'c', 'a'].map(number), ['1', '2', '1', '3', '4']);
  });

  it('remembers by every key, and forgets when it is full', () => {
    const calls = [];
    const join = memoizeByAll((a, b) => String(calls.push(`${a}|${b}`)), 2);
    assert.deepEqual([join('a', 'bc'), join('ab', 'c'), join('a', 'bc')], ['1', '2', '1']);
    join('x', 'y');
    assert.equal(join('a', 'bc'), '4');
  });
});
