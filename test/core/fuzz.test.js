// Each parser that we wrote, on seeded jumbles of its own tokens and on damaged real text.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { stringify as toToml } from 'smol-toml';
import { stringify as toYaml } from 'yaml';
import { canonical } from '../../src/approval/canonical.ts';
import { rulesFormat } from '../../src/core/agents/codex/rules.ts';
import { BadEvent } from '../../src/core/calls/call.ts';
import { writesOfPatch } from '../../src/core/calls/patch.ts';
import { revocations } from '../../src/core/fixes/bulk.ts';
import { isRevocable } from '../../src/core/fixes/revoke.ts';
import { Refusal } from '../../src/core/fixes/splice.ts';
import { frontMatter, jsonc, strictJson, toml } from '../../src/core/formats/index.ts';
import { assess } from '../../src/core/hazards/assess.ts';
import { mask } from '../../src/core/secrets/mask.ts';
import { parseWindows } from '../../src/core/shell/windows.ts';
import { decode } from '../../src/workspace/encoding.ts';
import { claude, load, mcp, scan, terminalRules } from '../support/memory.js';
import { driftSinceReview, everyOutput } from '../support/outputs.js';

const check = (arbitrary, test, numRuns = 300) =>
  fc.assert(fc.property(arbitrary, test), {
    seed: 7,
    numRuns: Number(process.env.FUZZ_RUNS ?? numRuns),
  });
const jumble = (tokens) =>
  fc
    .array(fc.constantFrom(...tokens.split(' '), ' ', '\n', '\r\n', '\0', 'é', '😀'), {
      maxLength: 30,
      size: 'max',
    })
    .map((list) => list.join(''));
const damaged = (text) =>
  fc
    .array(
      fc.tuple(
        fc.nat(text.length),
        fc.nat(12),
        jumble('" \' [ ] { } ( ) , : = * \\ # - null 1 true').map((part) => part.slice(0, 4)),
      ),
      { minLength: 1, maxLength: 3 },
    )
    .map((edits) =>
      edits.reduce(
        (current, [at, length, insert]) =>
          current.slice(0, at) + insert + current.slice(at + length),
        text,
      ),
    );

const SOURCES = {
  '.claude/settings.json':
    '{"permissions":{"allow":["Bash(git *)","Read(~/a/**)","WebFetch(domain:*.a.com)","mcp__a__b"],"deny":["Edit(//etc/[a-z]*)"]},"hooks":{"Stop":[{"hooks":[{"type":"command","command":"a | sh"}]}]}}',
  '.claude/commands/a.md':
    '---\nallowed-tools: Bash(git add *), Read(./a)\nhooks:\n  Stop:\n    - hooks: [{type: command, command: a}]\n---\nText\n',
  '.vscode/settings.json':
    '{"chat.tools.terminal.autoApprove":{"/^git (a|b)+\\\\b/i":true,"rm":{"approve":false,"matchCommandLine":true}},"chat.tools.edits.autoApprove":{"**/{a,b}/*":true}}',
  '.codex/config.toml':
    'sandbox_mode = "workspace-write"\n[mcp_servers.a]\ncommand = "npx"\nargs = ["a@1"]\nenv = { A = "b" }\n[[hooks.Stop]]\nhooks = [{ type = "command", command = "a" }]\n',
  '.codex/rules/a.rules':
    'x = ["a", "b"]\ndef f(y):\n    prefix_rule(pattern = ["git", y], decision = "allow")\nfor each in x + [f"{x}c"]:\n    f(each)\nprefix_rule([["a", "b"], "c"], match = ["a c"])\n',
  '.gemini/settings.json':
    '{"tools":{"allowed":["run_shell_command(git)"],"exclude":["write_file"]},"mcpServers":{"a":{"httpUrl":"https://a.com/x","trust":true}}}',
  '~/.gemini/policies/a.toml':
    '[[rule]]\ntoolName = "run_shell_command"\ncommandRegex = "git (a|b).*"\ndecision = "allow"\npriority = 100\n',
  '~/.copilot/permissions-config.json':
    '{"locations":{"{project}":{"tool_approvals":[{"kind":"commands","commandIdentifiers":["git:*","make"]},{"kind":"write"}],"allowed_directories":["/a"]}}}',
  '.continue/mcpServers/a.yaml':
    'mcpServers:\n  - name: a\n    command: npx\n    args: &x [-y, a]\n  - { name: b, command: uvx, args: *x }\n',
  'opencode.json':
    '{"mcp":{"a":{"type":"local","command":["npx","a"]}},"permission":{"bash":{"git *":"allow","*":"ask"},"edit":"allow"}}',
  '.grantwatch/config.json':
    '{"exclude":["a/{b,c}/**"],"ignore":[{"rule":"widened","path":"a","reason":"b"}],"expect":[{"action":{"kind":"fetch","url":"https://a.com"},"decision":["deny"],"agents":["codex"]}]}',
  '.grantwatch/mcp-allowlist.json':
    '{"version":1,"servers":[{"name":"a","url_host":"*.a.com"},{"name":"b","launcher":"npx","args":["b"],"env":{"A":"b"}}]}',
};

describe('fuzzing', () => {
  for (const [path, text] of Object.entries(SOURCES)) {
    it(`places every finding of a damaged ${path} within it`, () =>
      check(
        damaged(text),
        (broken) => {
          const outside = scan({ [path]: broken }).findings.filter(
            ({ line }) => !(line >= 1 && line <= broken.split(/\r\n?|\n/).length),
          );
          assert.deepEqual(
            outside.map(({ title }) => title),
            [],
          );
        },
        100,
      ));

    it(`takes one grant and no other from a damaged ${path}, or refuses`, () =>
      check(
        damaged(text),
        (broken) => {
          const { grants, sources } = scan({ [path]: broken });
          for (const rated of grants.filter(
            ({ grant }) => isRevocable(grant) && grant.role === 'rule',
          )) {
            try {
              const [after] = load({ [path]: revocations([rated])[0].text }).sources;
              const rules = (source, but) =>
                source.grants
                  .filter((grant) => grant.role === 'rule' && grant !== but)
                  .map(({ identity }) => identity)
                  .sort();
              // Removing a damaged rule can uncover others.
              assert.deepEqual(
                rules(rated.source, rated.grant).filter(
                  (identity) => !rules(after).includes(identity),
                ),
                [],
              );
              assert.ok(after.text.length < rated.source.text.length);
              assert.ok(after.problems.length <= sources[0].problems.length);
            } catch (error) {
              if (!(error instanceof Refusal)) throw error;
            }
          }
        },
        40,
      ));
  }

  const word = fc.string({ unit: fc.constantFrom(...'ab1 "\'\\#:-[{,\né😀'), maxLength: 6 });
  const { table } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      word,
      fc.integer(),
      fc.boolean(),
      fc.array(tie('value'), { maxLength: 3 }),
      tie('table'),
    ),
    table: fc.dictionary(word, tie('value'), { maxKeys: 4, noNullPrototype: true }),
  }));

  it('reads back the TOML and the front matter that a library writes', () =>
    check(table, (value) => {
      assert.deepEqual(toml.parse(toToml(value)).root.plain(), value);
      assert.deepEqual(
        frontMatter.parse(`---\n${toYaml({ value }, { blockQuote: false })}---\n`).root.plain(),
        { value },
      );
    }));

  it('reads back the strings of a Codex rule', () =>
    check(fc.array(word), (pattern) => {
      assert.deepEqual(
        rulesFormat.parse(`prefix_rule(${JSON.stringify(pattern)})`).root.plain().calls,
        [{ function: 'prefix_rule', pattern }],
      );
    }));

  it('evaluates any jumble of Starlark, or places the fault in it', () =>
    check(
      jumble('def f x y ( ) [ ] : , = + ; for in pass "a" f"{x}" r"\\ """ # prefix_rule 1 \t'),
      (text) => {
        const { root, fault } = rulesFormat.parse(text);
        assert.ok(fault ? fault.span.start <= text.length : root);
      },
    ));

  it('decodes a text in each encoding', () =>
    check(
      fc.string({ unit: 'grapheme' }).map((rest) => `{"${rest}`),
      (text) => {
        const marked = `\uFEFF${text}`;
        const saved = [
          Buffer.from(text),
          Buffer.from(marked),
          Buffer.from(marked, 'utf16le'),
          Buffer.from(marked, 'utf16le').swap16(),
        ];
        assert.deepEqual(
          saved.map((bytes) => decode(bytes).text),
          saved.map(() => text),
        );
      },
    ));

  const secret = fc.stringMatching(/^[a-z0-9!#%+,.=^_~-]{0,6}$/).map((middle) => `Qz7${middle}Qz7`);
  const wordsWith = (value) => [
    ['a', '--token', value],
    ['a', `--api-key=${value}`],
    ['env', `DB_PASSWORD=${value}`, 'psql'],
    ['curl', '-u', `me:${value}`],
    ['mysql', `-p${value}`],
    ['psql', `postgres://me:${value}@db/a`],
  ];
  const holders = [
    (words) =>
      claude({ allow: [`Bash(${words.join(' ')} *)`], deny: [`Bash(${words.join(' ')})`] }),
    (words) => claude({}, { statusLine: { type: 'command', command: words.join(' ') } }),
    ([command, ...args]) =>
      claude({}, { hooks: { Stop: [{ hooks: [{ type: 'command', command, args }] }] } }),
    ([command, ...args]) => mcp({ a: { command, args } }),
    (words) => mcp({ a: { command: 'sh', args: ['-c', words.join(' ')] } }),
    (words) => terminalRules({ [words.join(' ')]: true }),
    (words) => ({ '.claude/commands/a.md': `---\nallowed-tools: Bash(${words.join(' ')})\n---\n` }),
    (words) => ({ '~/.codex/config.toml': `notify = ${JSON.stringify(words)}` }),
    (words) => ({ '.codex/rules/a.rules': `prefix_rule(${JSON.stringify(words)})` }),
    (words) => ({
      '.gemini/settings.json': { tools: { allowed: [`run_shell_command(${words.join(' ')})`] } },
    }),
    (words) => ({
      '~/.gemini/policies/a.toml': toToml({
        rule: [
          {
            toolName: 'run_shell_command',
            commandPrefix: words.join(' '),
            decision: 'allow',
            priority: 1,
          },
        ],
      }),
    }),
    (command) => ({ 'opencode.json': { mcp: { a: { type: 'local', command } } } }),
  ];
  const planted = fc
    .tuple(
      secret.chain((value) => fc.constantFrom(...wordsWith(value))),
      fc.constantFrom(...holders),
    )
    .map(([words, holder]) => holder(words));

  it('shows and stores no part of a planted secret, and takes its masking for no change', () =>
    check(
      planted,
      (files) => {
        assert.deepEqual(
          [
            everyOutput(files).flatMap((output) => output.match(/.*Qz7.*/) ?? []),
            driftSinceReview(files),
          ],
          [[], []],
        );
      },
      150,
    ));

  it('masks any text to one line that hides nothing', () =>
    check(jumble('TOKEN= --token " \' \\ a1 $( ` :// : @ curl -u Bearer \u001b \u202e'), (text) => {
      assert.doesNotMatch(mask(text), /[\p{Cc}\p{Cf}]/u);
    }));

  it('reads JSON as JSON.parse does', () =>
    check(fc.jsonValue({ maxDepth: 4 }), (value) => {
      const text = JSON.stringify({ value });
      assert.equal(canonical(jsonc.parse(text).root.plain()), canonical(JSON.parse(text)));
    }));

  it('finds a fault in all JSON that JSON.parse refuses', () =>
    check(damaged(SOURCES['.gemini/settings.json']), (text) => {
      if (strictJson.parse(text).fault === undefined) assert.doesNotThrow(() => JSON.parse(text));
    }));

  const shell = jumble(
    'a git rm -rf ; && || | & ( ) { } $( ` " \' \\ $a ${a:- > >> < << <<< 2>&1 # if then fi for do done bash -c eval sudo find -exec {} Remove-Item ^ * ~',
  );

  it('rates any command line, and a dangerous first line always as high', () =>
    check(shell, (text) => {
      const rate = (command) =>
        assess(
          { kind: 'shell', command },
          { folder: '/p', home: '/h', platform: 'linux', extraDangerousCommands: [] },
        ).risk;
      assert.match(rate(text), /^(safe|low|medium|high)$/);
      assert.equal(rate(`git push --force\n${text}`), 'high');
    }));

  it('takes only words of the line from PowerShell', () =>
    check(shell, (text) => {
      assert.deepEqual(
        parseWindows(text)
          .commands.flatMap(({ words }) => words)
          .filter((word) => !text.includes(word.text)),
        [],
      );
    }));

  it('names the file of a damaged patch, or refuses it', () =>
    check(
      damaged('@@ a\n b\n-c\n+d\n*** End of File\n*** Add File: b\n+e\n*** End Patch'),
      (rest) => {
        try {
          const writes = writesOfPatch(`*** Begin Patch\n*** Update File: a\n${rest}`);
          assert.equal(writes[0].path, 'a');
          for (const write of writes) {
            assert.ok(
              ['string', 'undefined'].includes(typeof (write.apply('a\nb\nc\n') ?? undefined)),
            );
          }
        } catch (error) {
          if (!(error instanceof BadEvent)) throw error;
        }
      },
    ));
});
