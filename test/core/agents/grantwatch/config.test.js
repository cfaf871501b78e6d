import assert from 'node:assert/strict';
import Ajv from 'ajv';
import schema from '../../../../schemas/config.json' with { type: 'json' };
import { configIn, configSchema } from '../../../../src/core/agents/grantwatch/config.ts';
import { configKind, grantwatch } from '../../../../src/core/agents/grantwatch/index.ts';
import { agents } from '../../../../src/core/agents/index.ts';
import { Lines } from '../../../../src/core/formats/lines.ts';
import { RULE_IDS } from '../../../../src/core/model/rule-ids.ts';
import { readSource } from '../../../../src/core/model/source.ts';

const file = { agent: grantwatch, kind: configKind, scope: 'project', path: '/config.json' };
const read = (config) => readSource({ ...file, text: JSON.stringify(config, null, 2) });
const fitsSchema = (config) => new Ajv().validate(schema, config);

function complaints(config) {
  const { text, problems } = read(config);
  return problems.map(({ span, message }) => `${new Lines(text).at(span.start).line}: ${message}`);
}

const action = { kind: 'shell', command: 'a' };
const expect = (fields) => ({ expect: [{ action, decision: 'deny', ...fields }] });
const ignore = (fields) => ({ ignore: [{ rule: 'widened', reason: 'x', ...fields }] });

describe("Grantwatch's settings", () => {
  it('ship with the schema of their shape (if not, run `npm run schema`)', () =>
    assert.deepEqual(schema, JSON.parse(JSON.stringify(configSchema()))));

  it('may name every rule and every agent', () => {
    const config = {
      ignore: RULE_IDS.map((rule) => ({ rule, reason: 'x' })),
      ...expect({ agents: agents.map(({ id }) => id) }),
    };
    assert.deepEqual([complaints(config), fitsSchema(config)], [[], true]);
  });

  for (const [config, complaint] of [
    [{ version: 2 }, '2: version must be 1; a higher one needs a newer Grantwatch'],
    [{ exclude: 'a' }, '2: exclude must be a list'],
    [{ exclude: [1] }, '3: each entry of exclude must be a string'],
    [{ ignore: ['a'] }, '3: each entry of ignore must be an object'],
    [ignore({ rule: undefined }), '3: each entry of ignore needs a rule'],
    [ignore({ reason: ' ' }), '3: each entry of ignore needs a reason'],
    [ignore({ reason: 1 }), '5: reason must be a string'],
    [ignore({ pth: 'a' }), '6: unknown setting "pth". Did you mean path?'],
    [expect({ action: { kind: 'fetch' } }), '4: this action needs a url'],
    [expect({ action: { kind: 1 } }), '5: kind must be a string'],
    [expect({ decision: [] }), '3: decision must be allow, ask or deny, or a list of them'],
    [expect({ decision: ['ask', 'dney'] }), '10: unknown decision "dney". Did you mean deny?'],
    [expect({ agents: ['cluade'] }), '10: unknown agent "cluade". Did you mean claude?'],
  ]) {
    it(`are refused, as by the schema, at line ${complaint}`, () =>
      assert.deepEqual([complaints(config), fitsSchema(config)], [[complaint], false]));
  }

  it('put up with oddities that do no harm', () => {
    const odd = expect({ action: { ...action, note: 1 }, agents: [], reason: 1 });
    assert.deepEqual(complaints({ $schema: 1, ...odd }), []);
  });

  it('keep the good entries beside a bad one', () =>
    assert.deepEqual(configIn(read({ exclude: ['a', 1, 'b'] })).exclude, ['a', 'b']));
});
