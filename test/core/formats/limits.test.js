import assert from 'node:assert/strict';
import { claude, diff, scan, terminalRules } from '../../support/memory.js';

const [JSON_FILE, TOML, RULES, YAML] = [
  '.claude/settings.json',
  '.codex/config.toml',
  '.codex/rules/a.rules',
  '.claude/commands/a.md',
];
const many = (length, entry) => Array.from({ length }, (_, n) => entry(n));
const frontMatter = (text) => ({ [YAML]: `---\n${text}\n---\n` });

describe('past a limit', () => {
  const cases = {
    'values of JSON': [
      { [JSON_FILE]: `{"a":[${'1,'.repeat(500_000)}1]}` },
      /more than 500,000 keys and values/,
    ],
    'rules in a list': [
      claude({ allow: many(20_001, (n) => `Bash(t${n})`) }),
      /more than 20,000 entries/,
    ],
    'the length of a rule': [
      claude({ allow: [`Read(${'a/*'.repeat(20_000)})`] }),
      /more than 50,000 characters/,
    ],
    'the length of a key': [
      terminalRules({ ['a'.repeat(50_001)]: true }),
      /more than 50,000 characters/,
    ],
    'the length of a glob in our own settings': [
      { '.grantwatch/config.json': { exclude: ['a'.repeat(70_000)] } },
      /more than 50,000 characters/,
    ],
    'nested JSON': [{ [JSON_FILE]: '{"a":'.repeat(101) }, /100 levels/],
    'the length of TOML': [{ [TOML]: '#\n'.repeat(250_001) }, /more than 500,000 characters/],
    'a string of TOML': [
      { [TOML]: `a = "${'a'.repeat(490_000)}"` },
      /more than 100,000 characters/,
    ],
    'nested TOML': [{ [TOML]: `${'a.'.repeat(101)}a = 1` }, /100 levels/],
    'tools times prefixes': [
      {
        '~/.gemini/policies/a.toml': `[[rule]]\ndecision = "allow"\npriority = 1\ntoolName = [${many(200, (n) => `"t${n}"`)}]\ncommandPrefix = [${many(200, (n) => `"p${n}"`)}]`,
      },
      /more than 20000 rules/,
    ],
    'the length of a rules file': [
      { [RULES]: '#'.repeat(1_000_001) },
      /more than 1,000,000 characters/,
    ],
    'rules that loops make': [
      {
        [RULES]: `a = [${many(150, (n) => `"t${n}"`)}]\nfor x in a:\n  for y in a:\n    prefix_rule([x, y])`,
      },
      /more than 20,000 entries/,
    ],
    'a string that an f-string multiplies': [
      { [RULES]: `a = "${'a'.repeat(100_000)}"\nb = f"${'{a}'.repeat(10_000)}"` },
      /steps/,
    ],
    'a list that nests itself': [{ [RULES]: `x = []\n${'x = [x]\n'.repeat(200)}` }, /100 levels/],
    'a function that calls itself': [{ [RULES]: 'def f():\n  f()\nf()' }, /100 levels/],
    'the length of front matter': [
      frontMatter(`a: ${'a '.repeat(50_000)}`),
      /more than 100,000 characters/,
    ],
    'nested YAML': [frontMatter(`a: ${'['.repeat(20_000)}`), /100 levels/],
    'nested lists of YAML': [frontMatter(`a:\n${'- '.repeat(20_000)}`), /100 levels/],
    'nested loops': [{ [RULES]: `${'for x in []: '.repeat(20_000)}pass` }, /100 levels/],
    'aliases that multiply': [
      frontMatter(
        `a0: &a0 [x]\n${many(12, (n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`).join('\n')}`,
      ),
      /100 aliases/,
    ],
  };
  for (const [name, [files, limit]] of Object.entries(cases)) {
    it(`on ${name}, the file is named and the rest is audited`, () => {
      const [other, refusal, ...rest] = scan({
        ...files,
        [`api/${JSON_FILE}`]: { permissions: { allow: ['Bash'] } },
      }).findings.sort((a, b) => b.rule.localeCompare(a.rule));
      assert.deepEqual(
        [other.rule, refusal.rule, refusal.path, refusal.detail, rest],
        [
          'unrestricted',
          'unreadable',
          Object.keys(files)[0],
          'Grantwatch cannot tell what it grants',
          [],
        ],
      );
      assert.match(refusal.title, limit);
    });
  }

  it('on the length of one rule, the other rules of its file are audited', () => {
    const { findings } = diff(
      claude({}),
      claude({ allow: ['Bash(*)', `Bash(echo ${'a'.repeat(60_000)})`] }),
    );
    assert.deepEqual(
      findings.map(({ rule, risk, line }) => `${rule} ${risk} ${line}`),
      ['widened high 4', 'unreadable high 5'],
    );
  });

  it("a project's file is a high risk, since the agent obeys it, and the user's a medium one", () => {
    const padded = '#\n'.repeat(250_001);
    assert.deepEqual(
      scan({ [TOML]: padded, [`~/${TOML}`]: padded }).findings.map(
        ({ path, risk }) => `${path} ${risk}`,
      ),
      [`${TOML} high`, `~/${TOML} medium`],
    );
  });

  it('a change does not look clean', () =>
    assert.deepEqual(
      diff(claude({}), claude({ allow: ['a'.repeat(50_001)] })).findings.map(({ rule }) => rule),
      ['unreadable'],
    ));
});

describe('within the limits', () => {
  const texts = (files) => scan(files).grants.map(({ grant }) => grant.text);

  it('megabytes of pasted text in ~/.claude.json do no harm', () => {
    assert.deepEqual(
      texts({
        '~/.claude.json': {
          history: [{ content: '{"a": [1, 2]},'.repeat(300_000) }],
          mcpServers: { a: { command: './a' } },
        },
      }),
      ['a: ./a'],
    );
  });

  it("a project's past prompts may be more than a list's entries", () => {
    const section = { history: Array(20_001).fill('x') };
    const state = { projects: { '/p': section }, mcpServers: { a: { command: './a' } } };
    assert.deepEqual(texts({ '~/.claude.json': state }), ['a: ./a']);
  });

  it('the text below front matter may be long', () =>
    assert.deepEqual(texts({ [YAML]: `---\nallowed-tools: Read\n---\n${'a\n'.repeat(1e6)}` }), [
      'Read',
    ]));

  it('a pattern that is too much for the regex engine is cut off', () => {
    const files = {
      ...terminalRules({ [`/${'(a|b)'.repeat(9800)}/`]: true }),
      ...claude({ allow: [`Edit(${'['.repeat(49_000)})`] }),
      '.grantwatch/config.json': { exclude: ['{a,b}'.repeat(9800)] },
    };
    assert.equal(texts(files).length, 3);
  });

  it('a rule with more spellings than can be listed is still read', () => {
    assert.equal(
      texts({ [RULES]: `a = [${many(50, (n) => `"t${n}"`)}]\nprefix_rule([${'a, '.repeat(20)}])` })
        .length,
      1,
    );
  });
});
