import assert from 'node:assert/strict';
import fc from 'fast-check';
import { finish } from '../../../src/core/base/steps.ts';
import { clutterOf, revocations } from '../../../src/core/fixes/bulk.ts';
import { offersFor } from '../../../src/core/fixes/offers.ts';
import { isRevocable } from '../../../src/core/fixes/revoke.ts';
import { Refusal } from '../../../src/core/fixes/splice.ts';
import { undoing } from '../../../src/core/fixes/undo.ts';
import { looseness } from '../../../src/core/model/agent.ts';
import { problemsOf } from '../../../src/core/rules/results.ts';
import { claude, decide, diff, drift, load, scan } from '../../support/memory.js';
import { FORMATS, GEMINI_SETTINGS, PROBES, check } from '../../support/policies.js';

const CLAUDE = '.claude/settings.json';
const VSCODE = '.vscode/settings.json';
const CODEX = '.codex/config.toml';
const POLICY = '~/.gemini/policies/a.toml';

const revoke = (path, text, ...words) =>
  revocations(
    scan({ [path]: text }).grants.filter(
      ({ grant }) => grant.role !== 'limit' && words.some((word) => grant.text.includes(word)),
    ),
  )[0];
const rule = (prefix, decision = 'allow') =>
  `[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = ${prefix}\ndecision = "${decision}"\npriority = 1\n`;

describe('revoking keeps every other byte', () => {
  const cases = {
    'the last of a line': [
      CLAUDE,
      '{"permissions":{"allow":["Bash(a)", "Bash(b)"]}}',
      ['(b)'],
      '{"permissions":{"allow":["Bash(a)"]}}',
    ],
    'the first of a line': [
      CLAUDE,
      '{"permissions":{"allow":[ "Bash(a)", "Bash(b)" ]}}',
      ['(a)'],
      '{"permissions":{"allow":[ "Bash(b)" ]}}',
    ],
    'all of a list': [
      CLAUDE,
      '{"permissions":{"allow":[\r\n\t"Bash(a)",\r\n\t"Bash(b)"\r\n]}}',
      ['(a)', '(b)'],
      '{"permissions":{"allow":[\r\n]}}',
    ],
    'beside comments': [
      VSCODE,
      '{"chat.tools.terminal.autoApprove": {\n  "a": true /* , */ , // one\n  "b": true // two\n}}',
      ['b'],
      '{"chat.tools.terminal.autoApprove": {\n  "a": true /* , */ // one\n  // two\n}}',
    ],
    'a whole hook': [
      CLAUDE,
      '{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"./a"}]}]}}',
      ['./a'],
      '{"hooks":{"PreToolUse":[{"hooks":[]}]}}',
    ],
    'a TOML key': [
      CODEX,
      '# ours\nsandbox_mode = "danger-full-access"\nmodel = "x"\n',
      ['sandbox_mode'],
      '# ours\nmodel = "x"\n',
    ],
    'a TOML table with its subtables': [
      CODEX,
      '[mcp_servers.a]\ncommand = "aa"\n[features]\n[mcp_servers.a.env]\nX = "1"\n[mcp_servers.b]\ncommand = "b"\n',
      ['aa'],
      '[features]\n[mcp_servers.b]\ncommand = "b"\n',
    ],
    'a TOML table, but not its comments': [
      CODEX,
      '[mcp_servers.a] # why\n# ours\ncommand = "aa"\n',
      ['aa'],
      '# why\n# ours\n',
    ],
    'a tool of a list that also limits': [
      '.gemini/settings.json',
      '{"tools":{"core":["read_file","run_shell_command"]}}',
      ['run_shell_command'],
      '{"tools":{"core":["read_file"]}}',
    ],
    'one of two statements': [
      '.codex/rules/a.rules',
      'prefix_rule(["make"]); prefix_rule(["tox"])\n',
      ['make'],
      'prefix_rule(["tox"])\n',
    ],
    'one prefix of a policy rule': [POLICY, rule('["make", "cargo"]'), ['make'], rule('["cargo"]')],
    'a policy rule with its last prefix': [
      POLICY,
      `${rule('["make", "cargo"]')}# next\n${rule('"rm"', 'deny')}`,
      ['make', 'cargo'],
      `# next\n${rule('"rm"', 'deny')}`,
    ],
    'a Codex rule': [
      '.codex/rules/a.rules',
      '# ours\nprefix_rule(\n    pattern = ["make"],\n)\nprefix_rule(["rm"], "forbidden")\n',
      ['make'],
      '# ours\nprefix_rule(["rm"], "forbidden")\n',
    ],
    'a tool in a line of front matter': [
      '.claude/commands/a.md',
      '---\nallowed-tools: Bash(a *), Read, Bash(b *)\n---\nText',
      ['(b'],
      '---\nallowed-tools: Bash(a *), Read\n---\nText',
    ],
    'a tool in a YAML list': [
      '.claude/commands/a.md',
      '---\nallowed-tools:\n  - "Bash(a *)"\n  - Read\n---\n',
      ['(a'],
      '---\nallowed-tools:\n  - Read\n---\n',
    ],
  };
  for (const [name, [path, before, words, after]] of Object.entries(cases)) {
    it(name, () => assert.equal(revoke(path, before, ...words).text, after));
  }
});

describe('revoking is refused', () => {
  const refused = (path, text, word, reason) => () =>
    assert.throws(
      () => revoke(path, text, word),
      (error) => error instanceof Refusal && reason.test(error.message),
    );
  it('for a guard', refused(CLAUDE, '{"permissions":{"ask":["Bash(a)"]}}', '(a)', /is a guard/));
  it(
    'for a mode that would fall back to a looser one',
    refused(
      CLAUDE,
      '{"permissions":{"defaultMode":"acceptEdits"}}',
      'defaultMode',
      /falls back to auto/,
    ),
  );
  it(
    'for one turn of a loop',
    refused(
      '.codex/rules/a.rules',
      'for x in ["make", "cargo"]:\n    prefix_rule([x])\n',
      'make',
      /by hand|break/,
    ),
  );
  it(
    'for a key that a duplicate would bring back',
    refused(
      VSCODE,
      '{"chat.tools.terminal.autoApprove": {"make": true, "make": true}}',
      'make',
      /sets it twice/,
    ),
  );

  it("or named, where Gemini's last allow also denied the rest", () => {
    assert.match(
      revoke(
        '.gemini/settings.json',
        '{"tools":{"allowed":["run_shell_command(make)"]}}',
        'make',
      ).loosens.join(),
      /side effect/,
    );
  });
});

describe('a quick fix', () => {
  const open = (path) => load({ [path]: '' }).sources[0];
  const offered = ({ findings }, title) =>
    problemsOf(findings)
      .flatMap((problem) => finish(offersFor(problem, open)))
      .find((offer) => title.test(offer.title))
      .make();
  const undone =
    (path, before, after, title, expected = before) =>
    () =>
      assert.equal(offered(diff({ [path]: before }, { [path]: after }), title).text, expected);
  const pretty = (permissions) => `${JSON.stringify({ permissions }, null, 2)}\n`;

  it(
    'narrows a pattern back',
    undone(
      CLAUDE,
      pretty({ allow: ['Bash(npm test *)'] }),
      pretty({ allow: ['Bash(npm *)'] }),
      /^Narrow/,
    ),
  );
  it(
    'restores a deny in its list',
    undone(
      CLAUDE,
      pretty({ deny: ['Bash(a)', 'Read(.env)'] }),
      pretty({ deny: ['Bash(a)'] }),
      /^Restore/,
    ),
  );
  it(
    'restores a deny with its list',
    undone(CLAUDE, pretty({ allow: [], deny: ['Read(.env)'] }), pretty({ allow: [] }), /^Restore/),
  );
  it(
    'moves an allow back to the asks',
    undone(
      CLAUDE,
      pretty({ allow: [], ask: ['Bash(a)'] }),
      '{"permissions": {"allow": ["Bash(a)"], "ask": []}}',
      /^Restore/,
      '{"permissions": {"allow": [], "ask": ["Bash(a)"]}}',
    ),
  );
  it(
    'turns a true back to false',
    undone(
      VSCODE,
      '{"chat.tools.terminal.autoApprove": {"git": true, "git push": false}}',
      '{"chat.tools.terminal.autoApprove": {"git": true, "git push": true}}',
      /^Restore/,
    ),
  );
  it(
    'reverts a TOML mode',
    undone(
      CODEX,
      "sandbox_mode = 'read-only' # ours\n",
      'sandbox_mode = "danger-full-access" # ours\n',
      /^Revert/,
    ),
  );
  it(
    'brings back a TOML key',
    undone(CODEX, 'sandbox_mode = "read-only"\n[features]\n', '[features]\n', /^Revert/),
  );
  it(
    'brings back a policy rule',
    undone(POLICY, `${rule('"make"')}\n${rule('"rm"', 'deny')}`, rule('"make"'), /^Restore/),
  );
  it(
    'brings back a Codex rule',
    undone(
      '.codex/rules/a.rules',
      'prefix_rule(pattern = ["rm"], decision = "forbidden")\n',
      '',
      /^Restore/,
    ),
  );
  it(
    "brings back a subagent's limit",
    undone(
      '.claude/agents/a.md',
      '---\nname: a\ntools: Read\n---\n',
      '---\nname: a\n---\n',
      /^Revert/,
      '---\nname: a\ntools: "Read"\n---\n',
    ),
  );

  it('repairs a dropped file, and names the allows that come back', () => {
    const { text, loosens } = offered(
      scan({
        [CLAUDE]: '// ours\n{"permissions": {"allow": ["Bash(make)",], "deny": ["Read(.env)"]}}',
      }),
      /^Repair/,
    );
    assert.deepEqual(
      [text, loosens.length],
      ['{"permissions": {"allow": ["Bash(make)"], "deny": ["Read(.env)"]}}', 1],
    );
  });

  const guarded = {
    claude: [CLAUDE, pretty({ allow: ['Bash(git *)'] }), 'deny'],
    vscode: [VSCODE, '{"chat.tools.terminal.autoApprove": {"git": true}}', 'ask'],
    codex: ['.codex/rules/a.rules', 'prefix_rule(["git"])', 'deny'],
    gemini: ['.gemini/settings.json', '{"tools": {"allowed": ["run_shell_command(git)"]}}', 'deny'],
  };
  for (const [agent, [path, before, verdict]] of Object.entries(guarded)) {
    it(`adds a guard for the witness that works in ${agent}`, () => {
      const { source, text } = offered(scan({ [path]: before }), /^Add the guard/);
      const verdicts = ['git push --force origin main', 'git push'].map(
        (command) => decide(agent, { [path]: before, [source.path]: text }, command).verdict,
      );
      assert.deepEqual(verdicts, [verdict, 'allow']);
    });
  }
});

describe('tidy', () => {
  it('lists covered, dead and one-off allows, and nothing else', () => {
    const kept = [
      'Bash(make *)',
      'Bash(npm test)',
      'Bash(git commit *)',
      'Edit(src/**)',
      'Bash(make a && cargo b)',
    ];
    const clutter = [
      'Bash(make test)',
      'Bash(make lint *)',
      'Bash(make:*)',
      'Edit(src/api/**)',
      'Write(src/**)',
      'Bash(done)',
      'Bash(for:*)',
      'Bash(git tag -m "First release" v1)',
      'Bash(aws s3 ls)',
    ];
    assert.deepEqual(
      clutterOf(
        scan(claude({ allow: [...kept, ...clutter], deny: ['Bash(aws *)', 'Bash(aws s3 *)'] }))
          .grants,
      ).map(({ grant }) => grant.text),
      clutter,
    );
  });

  it("keeps a shared rule that only the user's own file covers", () => {
    assert.deepEqual(
      clutterOf(
        scan({
          ...claude({ allow: ['Bash(make test)'] }),
          '~/.claude/settings.json': { permissions: { allow: ['Bash(make *)'] } },
        }).grants,
      ),
      [],
    );
  });
});

for (const [name, { agent, path, rules, write }] of Object.entries({
  ...FORMATS,
  'gemini settings': GEMINI_SETTINGS,
})) {
  const looser = (before, after) =>
    PROBES.filter(
      (action) =>
        looseness(decide(agent, { [path]: after }, action)) >
        looseness(decide(agent, { [path]: before }, action)),
    );
  const guardsIn = (text) =>
    scan({ [path]: text })
      .grants.filter(({ grant }) => !isRevocable(grant))
      .map(({ grant }) => grant.text);

  describe(`for any ${name} file`, () => {
    it('a revocation takes just those grants, keeps guards and comments, and loosens nothing unannounced', () =>
      check(
        fc.property(rules, fc.nat(), (list, bits) => {
          const before = write(list);
          const { grants } = scan({ [path]: before });
          const chosen = grants.filter(
            ({ grant }, index) => isRevocable(grant) && (bits >> index) & 1,
          );
          const { text = before, loosens = [] } = revocations(chosen)[0] ?? {};
          const after = scan({ [path]: text });
          assert.deepEqual(
            after.grants.map(({ id }) => id),
            grants.filter((each) => !chosen.includes(each)).map(({ id }) => id),
          );
          assert.deepEqual(
            [guardsIn(text), text.match(/ours|why/g), after.sources[0].problems],
            [guardsIn(before), before.match(/ours|why/g), []],
          );
          if (loosens.length === 0) assert.deepEqual(looser(before, text), []);
        }),
        40,
      ));

    it('no guard can be revoked', () =>
      check(
        fc.property(rules, (list) => {
          for (const rated of scan({ [path]: write(list) }).grants.filter(
            ({ grant }) => grant.effect !== 'allow',
          )) {
            assert.throws(() => revocations([rated]), Refusal);
          }
        }),
        20,
      ));

    it('undoing a change leaves nothing wider than before', () =>
      check(
        fc.property(rules, rules, (old, list) => {
          const [before, after] = [write(old), write(list)];
          const found = drift({ [path]: before }, { [path]: after });
          if (found.length === 0) return;
          const { text, loosens } = undoing(
            found[0].policy,
            found.map(({ widening }) => widening),
          );
          if (loosens.length === 0) {
            assert.deepEqual(
              drift({ [path]: before }, { [path]: text }).map(({ title }) => title),
              [],
            );
          }
        }),
        40,
      ));
  });
}
