import assert from 'node:assert/strict';
import { parse as parseToml } from 'smol-toml';
import { rulesFormat } from '../../../src/core/agents/codex/rules.ts';
import {
  commentedJson,
  frontMatter,
  jsonc,
  strictJson,
  toml,
  yaml,
} from '../../../src/core/formats/index.ts';

const spelled = (text, { start, end }) => text.slice(start, end);
const calls = (text) => rulesFormat.parse(text).root.get('calls').plain();

describe('JSON', () => {
  it('lets the last of two keys win, and remembers the first', () => {
    const deny = strictJson.parse('{"deny": ["a"], "deny": []}').root.get('deny');
    assert.deepEqual([deny.plain(), deny.hides.plain()], [[], ['a']]);
  });

  it('names what a dialect forbids, and where', () => {
    const text = '{ /* why */ "a": [1,] }';
    assert.equal(spelled(text, strictJson.parse(text).fault.span), '/* why */');
    assert.equal(commentedJson.parse(text).fault.span.start, text.indexOf(',]'));
    assert.equal(jsonc.parse(text).fault, undefined);
  });

  it('reads past a missing comma', () => {
    const { root, fault } = jsonc.parse('{"a": 1 "b": 2}');
    assert.deepEqual([root.plain(), fault.message], [{ a: 1, b: 2 }, 'a comma is missing']);
  });

  it('recognises a merge conflict, and a file that is no object', () => {
    assert.match(jsonc.parse('{\n<<<<<<< HEAD\n}').fault.message, /merge conflict/);
    assert.match(jsonc.parse('[]').fault.message, /one JSON object/);
  });
});

describe('TOML', () => {
  it('gives one tree for headers, dotted keys and inline tables', () => {
    const trees = ['[a.b]\nc = [1]\n', 'a.b.c = [1]\n', 'a = { b = { c = [1] } }\n'].map((text) =>
      toml.parse(text).root.plain(),
    );
    assert.deepEqual(trees, Array(3).fill({ a: { b: { c: [1] } } }));
  });

  it('is not fooled by a key inside a string', () => {
    const text = 'note = """\nmode = "a"\n"""\nmode = "b"\n';
    assert.equal(spelled(text, toml.parse(text).root.get('mode').extent), 'mode = "b"');
  });

  const PADDING = `# ${'-'.repeat(2000)}\n`;
  const LONG = {
    'a list of tables': `[[a]]\nn = 1\n${PADDING}[a.b]\nn = 2\n${PADDING}[[a]]\nn = 3\n${PADDING}[[a.c]]\nlast = "here"\n`,
    'a table that comes before the next of its list': `[[a]]\n${PADDING}[a.b]\n[[a]]\nlast = "here"\n`,
    'a string with a header in it': `s = """\n${PADDING}[a]\n"""\n[b]\nlast = "here"\n`,
    'a list with a list at the start of a line': `l = [\n${PADDING}["a"]\n]\n[b]\nlast = "here"\n`,
  };
  for (const [name, text] of Object.entries(LONG)) {
    it(`reads ${name} in a long file, with its spans`, () => {
      const { root } = toml.parse(text);
      const within = (node) => [node, ...node.children.flatMap(within)];
      assert.equal(JSON.stringify(root.plain()), JSON.stringify(parseToml(text)));
      assert.equal(spelled(text, within(root).at(-1).extent), 'last = "here"');
    });
  }

  it('does not quote the file in an error', () =>
    assert.doesNotMatch(toml.parse('token = "hunter2\n').fault.message, /hunter2/));

  it('keeps __proto__ as an ordinary key', () => {
    toml.parse('[__proto__]\npolluted = true\n').root.plain();
    assert.equal({}.polluted, undefined);
  });
});

describe('front matter', () => {
  it('keeps the keys after a line that is not YAML', () => {
    const { root, fault } = frontMatter.parse(
      '---\ndescription: Use when: x\nargument-hint: [a] [b]\nallowed-tools: Bash(git *)\n---\nText',
    );
    assert.deepEqual([root.get('allowed-tools').value, fault], ['Bash(git *)', undefined]);
  });

  it('is absent from plain Markdown, and faulty when not closed', () => {
    assert.deepEqual(frontMatter.parse('# Title\n---\n'), {});
    assert.match(frontMatter.parse('---\ntools: Read\n').fault.message, /no closing/);
  });

  it('follows an alias', () =>
    assert.deepEqual(
      frontMatter.parse('---\na: &a [Read]\ntools: *a\n---\n').root.get('tools').plain(),
      ['Read'],
    ));
});

describe('Codex rules', () => {
  it('evaluates variables, loops, comprehensions and functions', () => {
    const text =
      'TOOLS = ["npm"] + [f"{x}pm" for x in ["pn"]]\ndef forbid(tool, word = "publish"):\n    prefix_rule([tool, word], "forbidden")\nfor tool in TOOLS:\n    forbid(tool)\n';
    assert.deepEqual(
      calls(text).map(({ pattern, decision }) => [...pattern, decision].join(' ')),
      ['npm publish forbidden', 'pnpm publish forbidden'],
    );
  });

  it('tells an error from what it cannot evaluate', () => {
    assert.equal(
      rulesFormat.parse('prefix_rule(pattern = ["a"], reason = "x")').unsupported,
      false,
    );
    assert.equal(rulesFormat.parse('if True:\n    prefix_rule(["a"])\n').unsupported, true);
  });

  it('stops a file that doubles a list without end', () =>
    assert.match(
      rulesFormat.parse(`x = ["a"]\n${'x = x + x\n'.repeat(60)}`).fault.message,
      /steps/,
    ));
});

describe('every format', () => {
  it('names what came along from a web page or a chat', () => {
    for (const [format, text] of [
      [jsonc, '{"a":_1}'],
      [toml, 'a =_1'],
      [yaml, 'a:_1\nb: 2'],
      [rulesFormat, 'a =_1'],
    ]) {
      assert.match(format.parse(text.replace('_', '\u00a0')).fault.message, /no-break space/);
      assert.match(
        format.parse(`\`\`\`\n${text.replace('_', ' ')}\n\`\`\``).fault.message,
        /code fence/,
      );
    }
  });

  it('refuses deep nesting without overflowing the stack', () => {
    const deep = '['.repeat(20_000);
    for (const [format, text] of [
      [jsonc, deep],
      [toml, `a = ${deep}`],
      [yaml, `a: ${deep}`],
      [rulesFormat, `x = ${deep}`],
    ]) {
      assert.ok(format.parse(text).fault);
    }
  });
});
