import assert from 'node:assert/strict';
import { resolve } from '../../../src/core/base/paths.ts';
import { assess } from '../../../src/core/hazards/assess.ts';
import { launchHazards } from '../../../src/core/hazards/launches.ts';
import { pathConcern, readHazards, writeHazards } from '../../../src/core/hazards/path-risk.ts';
import { hazards, hazardsOf } from '../../../src/core/hazards/table.ts';
import { shell } from '../../../src/core/model/action.ts';
import { invocationsOf } from '../../../src/core/shell/invocations.ts';
import { LINUX } from '../../support/memory.js';
import { commandCases, pathCases } from './cases.ts';

const surroundings = { ...LINUX, extraDangerousCommands: [] };

describe('the hazard rows for commands', () => {
  const rowsOf = (command) => invocationsOf(command).list.flatMap(hazardsOf);

  it('have one case each', () => {
    const written = hazards.filter((row) => !launchHazards.includes(row));
    assert.deepEqual(written.map(({ id }) => id).sort(), Object.keys(commandCases).sort());
  });

  for (const [id, { risk, matches, spares }] of Object.entries(commandCases)) {
    it(`${id} matches \`${matches}\` and spares \`${spares}\``, () => {
      const row = hazards.find((each) => each.id === id);
      assert.equal(row?.risk, risk);

      for (const command of [matches, ...row.examples]) {
        assert.ok(rowsOf(command).includes(row), `misses ${command}`);
        assert.ok(assess(shell(command), surroundings).reasons.includes(row.reason), command);
      }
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
