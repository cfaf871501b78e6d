import assert from 'node:assert/strict';
import { configIn } from '../../../../src/core/agents/grantwatch/config.ts';
import { LINUX, drift, load } from '../../../support/memory.js';

const config = (...protections) => ({ '.grantwatch/config.json': { protections } });
const sourceOf = (...protections) => load(config(...protections)).sources[0];
const refused = { name: 'history', decision: 'deny' };
const deploys = { name: 'deploys', commands: ['make ship', 'shipit'] };

describe('the setting protections', () => {
  it('takes a built-in name, or an object', () => {
    const { protections } = configIn(sourceOf('secrets', refused, deploys));
    assert.deepEqual(
      protections.map(({ name, verdict, commands, folder }) => [name, verdict, commands, folder]),
      [
        ['secrets', 'ask', [], LINUX.folder],
        ['history', 'deny', [], LINUX.folder],
        ['deploys', 'ask', deploys.commands, LINUX.folder],
      ],
    );
  });

  for (const [entry, complaint] of [
    ['secret', /unknown protection "secret". Did you mean secrets\?/],
    [{ name: 'histroy' }, /needs commands, reads or edits. Did you mean history\?/],
    [{ ...refused, decision: 'allow' }, /unknown decision "allow"/],
    [{ name: 'a', commands: 'make' }, /commands must be a list/],
    [{ name: 'a', commands: ['* --force'] }, /must be a program/],
    [{ name: 'a', reads: ['!b'] }, /must be a file, a folder or a glob/],
  ]) {
    it(`refuses ${JSON.stringify(entry)}`, () =>
      assert.match(sourceOf(entry).problems[0].message, complaint));
  }

  const risksOf = (old, now) => drift(config(...old), config(...now)).map(({ risk }) => risk);

  it('drifts when one is removed or weakened', () => {
    assert.deepEqual(risksOf(['secrets', 'history'], ['history']), ['medium']);
    assert.deepEqual(risksOf([refused], ['history']), ['medium']);
    assert.deepEqual(risksOf([deploys], [{ ...deploys, commands: ['shipit'] }]), ['medium']);
  });

  it('does not drift when one is added, made stronger or renamed', () => {
    assert.deepEqual(risksOf(['history'], [refused, 'secrets']), []);
    assert.deepEqual(risksOf([deploys], [{ ...deploys, name: 'ship', reads: ['a'] }]), []);
  });
});
