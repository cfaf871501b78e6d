// Each parser that we wrote, on seeded jumbles of its own tokens and on damaged real text.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { canonical } from '../../src/approval/canonical.ts';
import { assess } from '../../src/core/hazards/assess.ts';
import { jsonc, strictJson } from '../../src/core/formats/index.ts';
import { parseWindows } from '../../src/core/shell/windows.ts';
import { BadEvent } from '../../src/gate/call.ts';
import { writesOfPatch } from '../../src/gate/patch.ts';
import { scan } from '../support/memory.js';

const check = (arbitrary, test, numRuns = 300) => fc.assert(fc.property(arbitrary, test), { seed: 7, numRuns: Number(process.env.FUZZ_RUNS ?? numRuns) });
const jumble = (tokens) => fc.array(fc.constantFrom(...tokens.split(' '), ' ', '\n', '\r\n', '\0', 'é', '😀'), { maxLength: 30, size: 'max' }).map((list) => list.join(''));
const damaged = (text) => fc.array(fc.tuple(fc.nat(text.length), fc.nat(12), jumble('" \' [ ] { } ( ) , : = * \\ # - null 1 true').map((part) => part.slice(0, 4))), { minLength: 1, maxLength: 3 })
  .map((edits) => edits.reduce((current, [at, length, insert]) => current.slice(0, at) + insert + current.slice(at + length), text));

const SOURCES = {
  '.claude/settings.json': '{"permissions":{"allow":["Bash(git *)","Read(~/a/**)","WebFetch(domain:*.a.com)","mcp__a__b"],"deny":["Edit(//etc/[a-z]*)"]},"hooks":{"Stop":[{"hooks":[{"type":"command","command":"a | sh"}]}]}}',
  '.claude/commands/a.md': '---\nallowed-tools: Bash(git add *), Read(./a)\nhooks:\n  Stop:\n    - hooks: [{type: command, command: a}]\n---\nText\n',
  '.vscode/settings.json': '{"chat.tools.terminal.autoApprove":{"/^git (a|b)+\\\\b/i":true,"rm":{"approve":false,"matchCommandLine":true}},"chat.tools.edits.autoApprove":{"**/{a,b}/*":true}}',
  '.codex/config.toml': 'sandbox_mode = "workspace-write"\n[mcp_servers.a]\ncommand = "npx"\nargs = ["a@1"]\nenv = { A = "b" }\n[[hooks.Stop]]\nhooks = [{ type = "command", command = "a" }]\n',
  '.codex/rules/a.rules': 'x = ["a", "b"]\ndef f(y):\n    prefix_rule(pattern = ["git", y], decision = "allow")\nfor each in x + [f"{x}c"]:\n    f(each)\nprefix_rule([["a", "b"], "c"], match = ["a c"])\n',
  '.gemini/settings.json': '{"tools":{"allowed":["run_shell_command(git)"],"exclude":["write_file"]},"mcpServers":{"a":{"httpUrl":"https://a.com/x","trust":true}}}',
  '~/.gemini/policies/a.toml': '[[rule]]\ntoolName = "run_shell_command"\ncommandRegex = "git (a|b).*"\ndecision = "allow"\npriority = 100\n',
  '.grantwatch/mcp-allowlist.json': '{"version":1,"servers":[{"name":"a","url_host":"*.a.com"},{"name":"b","launcher":"npx","args":["b"],"env":{"A":"b"}}]}',
};

describe('fuzzing', () => {
  for (const [path, text] of Object.entries(SOURCES)) {
    it(`places every finding of a damaged ${path} within it`, () => check(damaged(text), (broken) => {
      const outside = scan({ [path]: broken }).findings.filter(({ line }) => !(line >= 1 && line <= broken.split(/\r\n?|\n/).length));
      assert.deepEqual(outside.map(({ title }) => title), []);
    }, 100));
  }

  it('reads JSON as JSON.parse does', () => check(fc.jsonValue({ maxDepth: 4 }), (value) => {
    const text = JSON.stringify({ value });
    assert.equal(canonical(jsonc.parse(text).root.plain()), canonical(JSON.parse(text)));
  }));

  it('finds a fault in all JSON that JSON.parse refuses', () => check(damaged(SOURCES['.gemini/settings.json']), (text) => {
    if (strictJson.parse(text).fault === undefined) assert.doesNotThrow(() => JSON.parse(text));
  }));

  const shell = jumble('a git rm -rf ; && || | & ( ) { } $( ` " \' \\ $a ${a:- > >> < << <<< 2>&1 # if then fi for do done bash -c eval sudo find -exec {} Remove-Item ^ * ~');

  it('rates any command line, and a dangerous first line always as high', () => check(shell, (text) => {
    const rate = (command) => assess({ kind: 'shell', command }, { folder: '/p', home: '/h', platform: 'linux', extraDangerousCommands: [] }).risk;
    assert.match(rate(text), /^(safe|low|medium|high)$/);
    assert.equal(rate(`git push --force\n${text}`), 'high');
  }));

  it('takes only words of the line from PowerShell', () => check(shell, (text) => {
    assert.deepEqual(parseWindows(text).commands.flatMap(({ words }) => words).filter((word) => !text.includes(word.text)), []);
  }));

  it('names the file of a damaged patch, or refuses it', () => check(damaged('@@ a\n b\n-c\n+d\n*** End of File\n*** Add File: b\n+e\n*** End Patch'), (rest) => {
    try {
      const writes = writesOfPatch(`*** Begin Patch\n*** Update File: a\n${rest}`);
      assert.equal(writes[0].path, 'a');
      for (const write of writes) assert.ok(['string', 'undefined'].includes(typeof (write.apply('a\nb\nc\n') ?? undefined)));
    } catch (error) {
      if (!(error instanceof BadEvent)) throw error;
    }
  }));
});
