import assert from 'node:assert/strict';
import fc from 'fast-check';
import { looseness } from '../../src/core/model/agent.ts';
import { decide, drift, scan } from '../support/memory.js';
import { FORMATS, GEMINI_SETTINGS, PROBES, check } from '../support/policies.js';

for (const [name, { agent, path, rules, write }] of Object.entries({
  ...FORMATS,
  'gemini settings': GEMINI_SETTINGS,
})) {
  const files = (list) => ({ [path]: write(list) });
  const titles = (before, after) =>
    drift(files(before), files(after)).map(({ title, detail }) => `${title}: ${detail}`);
  const loosens = (before, after, action) =>
    looseness(decide(agent, files(after), action)) >
    looseness(decide(agent, files(before), action));

  describe(`for any ${name} policy`, () => {
    it('it never widens against itself, in whatever order', () =>
      check(fc.property(rules, (list) => assert.deepEqual(titles(list, [...list].reverse()), []))));

    it('adding a deny never widens', () =>
      check(
        fc.property(rules, (list) =>
          assert.deepEqual(
            titles(
              list.filter(({ effect }) => effect !== 'deny'),
              list,
            ),
            [],
          ),
        ),
      ));

    it("removing an allow never widens, but for Gemini's last one", () =>
      check(
        fc.property(rules, fc.nat(), (list, pick) => {
          const allows = list.filter(({ effect }) => effect === 'allow');
          const rest = list.filter((rule) => rule !== allows[pick % allows.length]);
          assert.equal(
            titles(list, rest).length,
            name === 'gemini settings' && allows.length === 1 ? 1 : 0,
          );
        }),
      ));

    // A skill's rules count only once it is invoked, which `explain` does not assume.
    if (name === 'skill') return;

    it('every witness is confirmed by decide', () =>
      check(
        fc.property(rules, rules, (before, after) => {
          for (const { witness } of drift(files(before), files(after))) {
            if (witness) assert.ok(loosens(before, after, witness), JSON.stringify(witness));
          }
          for (const { witness, rule } of scan(files(after)).findings) {
            if (witness && rule !== 'ineffective-rule') {
              assert.equal(decide(agent, files(after), witness).verdict, 'allow');
            }
          }
        }),
      ));

    it('no looser decision goes unreported', () =>
      check(
        fc.property(rules, rules, (before, after) => {
          if (titles(before, after).length === 0) {
            assert.deepEqual(
              PROBES.filter((action) => loosens(before, after, action)),
              [],
            );
          }
        }),
      ));
  });
}
