import assert from 'node:assert/strict';
import fc from 'fast-check';
import { parseTree } from 'jsonc-parser';
import { jsonIn, jsonc, strictJson } from '../../../src/core/formats/index.ts';

const PIECES = [
  ...'{ } [ ] , , : "a" "b": "c":{ "d":[ 1 -2.5e3 1. - true null nul "open "\\q" /*c*/ /* x'.split(
    ' ',
  ),
  ...[' ', '\n', '// c\n'],
];

/** The values with their places. Of two members with one key, the last counts. */
function ours({ kind, span, value, items, members }) {
  if (kind === 'scalar') return [span.start, span.end, value];
  const inner = kind === 'array' ? items.entries() : members;
  return [span.start, kind, Object.fromEntries([...inner].map(([key, node]) => [key, ours(node)]))];
}

function theirs({ type, offset, length, value, children }) {
  if (!children) return [offset, offset + length, value];
  const pairs = children.map((child) => child.children ?? []).filter(([, node]) => node);
  const inner =
    type === 'array' ? children.entries() : pairs.map(([key, node]) => [key.value, node]);
  return [offset, type, Object.fromEntries([...inner].map(([key, node]) => [key, theirs(node)]))];
}

describe('the JSON parser', () => {
  it("makes of a broken text what VS Code's parser does, and faults it in the same place", () => {
    const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 25, size: 'max' });
    const agrees = (pieces) => {
      const text = `{"k":${pieces.join('')}}`;
      const errors = [];
      const tree = parseTree(text, errors, { allowTrailingComma: true });
      const { root, fault } = jsonc.parse(text);
      assert.deepEqual(ours(root), theirs(tree));
      assert.equal(fault?.span.start, errors[0] && Math.min(errors[0].offset, text.length - 1));
    };
    fc.assert(fc.property(texts, agrees), { seed: 7, numRuns: 3000 });
  });

  describe('with lists that no one reads', () => {
    const format = jsonIn({ comments: false, unread: ['projects', '*', 'history'] });

    it('empties those, and no others of that name', () => {
      const section = { history: [1, 2], mcpServers: { history: { args: ['a'] } } };
      const { root } = format.parse(JSON.stringify({ ...section, projects: { '/p': section } }));
      assert.deepEqual(root.plain(), {
        ...section,
        projects: { '/p': { ...section, history: [] } },
      });
    });

    it('still names a fault in them', () => {
      const { fault } = format.parse('{"projects": {"/p": {"history": [1 2]}}}');
      assert.equal(fault.message, 'a comma is missing');
    });
  });

  const history = Array.from({ length: 10_000 }, (_, n) => ({ display: `prompt ${n}`.repeat(9) }));
  const large = JSON.stringify({ projects: { '/p': { history } } });
  for (const [state, text] of [
    ['sound', large],
    ['broken at its start', large.replace('"history"', '"x" 1, "history"')],
  ]) {
    it(`pauses often in a large file that is ${state}`, () => {
      const pauses = [...strictJson.parsing(text)].length;
      assert.ok(pauses > text.length / 12_000, `${pauses} pauses`);
      assert.equal(
        strictJson.parse(text).root.get('projects', '/p', 'history').items.length,
        10_000,
      );
    });
  }
});
