import assert from 'node:assert/strict';
import { unique, wordList } from '../../../src/core/base/collections.ts';
import { resolve } from '../../../src/core/base/paths.ts';
import { assess } from '../../../src/core/hazards/assess.ts';
import { launchHazards } from '../../../src/core/hazards/launches.ts';
import { pathConcern, readHazards, writeHazards } from '../../../src/core/hazards/path-risk.ts';
import { TABLES, allHazards, hazardsFor, hazardsOf } from '../../../src/core/hazards/table.ts';
import { shell } from '../../../src/core/model/action.ts';
import { invocationsOf } from '../../../src/core/shell/invocations.ts';
import { LINUX } from '../../support/memory.js';
import { commandCases, pathCases } from './cases.ts';

const surroundings = { ...LINUX, extraDangerousCommands: [] };
/** Flags with one dash that are no clusters. */
const WHOLE_FLAGS = ['-rm', '-ls', '-all'];

/** For each short flag or cluster: the command with it and `-z` apart, and with them together. */
function flagSpellings(command) {
  const { values } = invocationsOf(command).list[0];
  const words = command.split(' ');
  return words.flatMap((word, index) => {
    if (!/^-[a-zA-Z]{1,3}$/.test(word) || WHOLE_FLAGS.includes(word)) return [];

    const spelt = (text) => words.with(index, text).join(' ');
    const letters = word.slice(1);
    const apart = [...letters].map((letter) => `-${letter}`).join(' ');
    const before = [spelt(`-z ${apart}`), spelt(`-z${letters}`)];
    const takesValue = values.some(({ flag }) => flag === word);
    return takesValue ? [before] : [before, [spelt(`${apart} -z`), spelt(`${word}z`)]];
  });
}

describe('the hazard rows for commands', () => {
  const rowsOf = (command) => invocationsOf(command).list.flatMap(hazardsOf);

  it('have one case each', () => {
    const ids = unique(allHazards().map(({ id }) => id));
    assert.deepEqual(ids.sort(), Object.keys(commandCases).sort());
  });

  it('are in tables that list exactly their programs', () => {
    for (const table of TABLES.filter((each) => each !== launchHazards)) {
      const named = unique(table.rows().flatMap((row) => wordList(row.program)));
      assert.deepEqual(wordList(table.programs), named.sort());
    }
  });

  it('each have examples, which they match and which start with one of their programs', () => {
    for (const row of allHazards()) {
      assert.ok(row.examples.length > 0, row.id);
      for (const command of row.examples) {
        const [first] = invocationsOf(command).list;
        assert.ok(hazardsFor(first.program).includes(row), `${row.id} is not for ${command}`);
        assert.ok(rowsOf(command).includes(row), `${row.id} misses ${command}`);
        assert.ok(assess(shell(command), surroundings).reasons.includes(row.reason), command);
      }
    }
  });

  it('rate a command alike whether its short flags stand apart or together', () => {
    const riskOf = (command) => assess(shell(command), surroundings).risk;
    const commands = [
      ...allHazards().flatMap((row) => row.examples),
      ...Object.values(commandCases).flatMap(({ matches, spares }) => [matches, spares]),
    ];
    const pairs = unique(commands).flatMap(flagSpellings);
    assert.ok(pairs.length > 100);
    assert.deepEqual(
      pairs.filter(([apart, together]) => riskOf(apart) !== riskOf(together)),
      [],
    );
  });

  for (const [id, { risk, matches, spares }] of Object.entries(commandCases)) {
    it(`${id} matches \`${matches}\` and spares \`${spares}\``, () => {
      const row = rowsOf(matches).find((each) => each.id === id);
      assert.equal(row?.risk, risk);
      assert.ok(assess(shell(matches), surroundings).reasons.includes(row.reason));
      assert.ok(!rowsOf(spares).includes(row), `matches ${spares}`);
    });
  }
});

for (const [use, rows] of Object.entries({ read: readHazards, write: writeHazards })) {
  describe(`the hazard rows for paths to ${use}`, () => {
    const rowOf = (path) => pathConcern(use, resolve(path, LINUX), LINUX);

    it('have one case each, in the same order', () => {
      const reached = pathCases[use].map(({ matches }) => rowOf(matches));
      assert.deepEqual(reached, rows);
    });

    for (const { risk, reason, matches, spares } of pathCases[use]) {
      it(`"${reason}" matches ${matches} and spares ${spares}`, () => {
        const row = rowOf(matches);
        assert.equal(row?.reason, reason);
        assert.equal(row.risk, risk);

        for (const path of row.examples) assert.equal(rowOf(path), row, path);
        assert.equal(rowOf(spares), undefined);
      });
    }
  });
}
