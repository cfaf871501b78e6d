// Files and folders as people save and name them.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync } from 'node:fs';
import { Scratch, itOnLinux, itOnPosix } from '../support/scratch.js';

const CLAUDE = '.claude/settings.json';
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

/** A file for each reader. With `wide`, each grants sudo or more. */
const files = (wide) => ({
  [CLAUDE]: json({
    note: 'café',
    permissions: { allow: ['Bash(make a *)', 'Bash(make a)', ...(wide ? ['Bash(sudo *)'] : [])] },
  }),
  '.vscode/settings.json': `{\n  // café\n  "chat.tools.terminal.autoApprove": {\n${wide ? '    "sudo": true,\n' : ''}    "rm": false // no\n  }\n}\n`,
  '.claude/commands/a.md': `---\ndescription: café\nallowed-tools:\n${wide ? '  - Bash(sudo *)\n' : ''}  - Bash(ls)\n---\nText\n`,
  '.codex/config.toml': `# café\n${wide ? 'sandbox_mode = "danger-full-access"\n' : ''}model = "x"\n`,
  '.codex/rules/a.rules': `# café\n${wide ? 'prefix_rule(["sudo"])\n' : ''}prefix_rule(["ls"])\n`,
  '.mcp.json': json({ mcpServers: { a: { command: './a' } } }),
  '.grantwatch/config.json': json({ extraDangerousCommands: ['nuke'] }),
  '.grantwatch/mcp-allowlist.json': json({
    version: 1,
    servers: [{ name: 'a', launcher: './a', args: [] }],
  }),
});
const WIDE = [
  `${CLAUDE}:7`,
  '.vscode/settings.json:4',
  '.claude/commands/a.md:4',
  '.codex/config.toml:2',
  '.codex/rules/a.rules:2',
];

const savedAs = (save, texts) =>
  Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, Buffer.from(save(text))]));
const onDisk = (scratch, texts) =>
  Object.fromEntries(Object.keys(texts).map((name) => [name, readFileSync(scratch.path(name))]));
const places = (findings) => findings.map(({ path, line }) => `${path}:${line}`).sort();

function widened(save) {
  const scratch = new Scratch(files(false)).commit().write(savedAs(save, files(true)));
  scratch.git('add', '-A');
  return scratch;
}

describe('files as people save them', () => {
  const answers = (scratch) =>
    ['scan', 'diff', 'diff --staged', 'explain --shell=sudo', 'tidy', 'mcp check'].map((command) =>
      scratch.run(command.split(' ')),
    );
  const alike = {
    CRLF: (text) => text.replaceAll('\n', '\r\n'),
    'a byte order mark': (text) => `\uFEFF${text}`,
  };
  for (const [name, save] of Object.entries(alike)) {
    it(`${name} changes no answer`, () =>
      assert.deepEqual(answers(widened(save)), answers(widened((text) => text))));
  }

  const utf16 = {
    'UTF-16 with a mark': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
    'big-endian UTF-16 with a mark': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
  };
  for (const [name, save] of Object.entries(utf16)) {
    it(`${name} is audited, and named`, () => {
      const { findings } = widened(save).json('scan');
      assert.deepEqual(
        places(findings.filter(({ rule }) => rule === 'dangerous-grant' || rule === 'safety-off')),
        [...WIDE].sort(),
      );
      assert.deepEqual(
        places(findings.filter(({ message }) => message.includes('saved as UTF-16'))),
        Object.keys(files())
          .map((path) => `${path}:1`)
          .sort(),
      );
    });
  }

  for (const [name, save] of Object.entries({
    CRLF: alike.CRLF,
    'a byte order mark': alike['a byte order mark'],
    'UTF-16': utf16['big-endian UTF-16 with a mark'],
  })) {
    it(`revoke keeps ${name} in every format`, () => {
      const scratch = widened(save);
      assert.deepEqual(
        WIDE.map((place) => scratch.run(['revoke', place]).stderr),
        WIDE.map(() => ''),
      );
      assert.deepEqual(onDisk(scratch, files(false)), savedAs(save, files(false)));
    });
  }

  it('UTF-16 with no mark is named in every format', () => {
    const { findings } = widened((text) => Buffer.from(text, 'utf16le')).json('scan');
    const named = findings.filter(({ message }) => message.includes('is not UTF-8 text'));
    assert.deepEqual(named.map(({ path }) => path).sort(), Object.keys(files()).sort());
  });

  const latin1 = (text) => Buffer.from(text, 'latin1');

  it('a Latin-1 byte is named with its line, and the rules around it are audited', () => {
    const { findings } = widened(latin1).json('scan');
    const named = ({ message }) => message.includes('not valid UTF-8');
    assert.deepEqual(places(findings.filter(named)), [
      '.claude/commands/a.md:2',
      `${CLAUDE}:2`,
      '.codex/config.toml:1',
      '.codex/rules/a.rules:1',
      '.vscode/settings.json:2',
    ]);
    assert.deepEqual(
      findings.filter((finding) => !named(finding)),
      widened((text) => text).json('scan').findings,
    );
  });

  it('a Latin-1 byte does not hide a syntax error', () => {
    const { stdout } = new Scratch({ [CLAUDE]: latin1('{"note": "café",}') }).run(['scan']);
    assert.match(stdout, /not valid UTF-8/);
    assert.match(stdout, /ignores the whole file/);
  });

  it('revoke leaves Latin-1 alone, and says why', () => {
    const scratch = widened(latin1);
    const { code, stderr } = scratch.run(['revoke', WIDE[0]]);
    assert.deepEqual(
      [code, /not valid UTF-8/.test(stderr), onDisk(scratch, files(true))],
      [2, true, savedAs(latin1, files(true))],
    );
  });

  it('a lone CR is a line end in JSON and YAML, and is named in the formats that forbid it', () => {
    const save = (text) => text.replaceAll('\n', '\r');
    const scratch = widened(save);
    const { findings } = scratch.json('scan');
    assert.deepEqual(places(findings.filter(({ message }) => message.includes('lone CR'))), [
      '.codex/config.toml:1',
      '.codex/rules/a.rules:1',
    ]);
    for (const place of WIDE.slice(0, 3)) {
      const [path] = place.split(':');
      scratch.run(['revoke', place]);
      assert.equal(scratch.read(path), save(files(false)[path]));
    }
  });

  it('CRLF in a broken file is no change', () =>
    assert.deepEqual(
      new Scratch({ [CLAUDE]: '{\n' })
        .commit()
        .write({ [CLAUDE]: '{\r\n' })
        .findings('diff'),
      [],
    ));

  it('an empty or blank file holds nothing, and is no fault', () => {
    for (const text of ['', ' \n\t\r\n', '\uFEFF']) {
      assert.match(
        new Scratch(savedAs(() => text, files())).run(['scan']).stdout,
        /^Nothing to fix\. Read 0 grants in 8 files/,
      );
    }
  });

  it('NUL bytes, as a crash leaves them, are named', () => {
    const { findings } = widened((text) => `${text}\0\0\0`).json('scan');
    assert.deepEqual(
      findings
        .filter(({ message }) => message.includes('NUL bytes'))
        .map(({ path }) => path)
        .sort(),
      Object.keys(files())
        .filter((path) => !path.endsWith('.md'))
        .sort(),
    );
  });
});

describe('odd folder names', () => {
  const allow = (...rules) => ({ permissions: { allow: rules } });
  const works = (name) => () => {
    const paths = [`${name}/${CLAUDE}`, `~/${CLAUDE}`];
    const all = (...programs) =>
      Object.fromEntries(
        paths.map((path, index) => [
          path,
          allow(...programs.map((program) => `Bash(${program} ${index})`)),
        ]),
      );
    const scratch = new Scratch(
      { ...all('ls'), '.gitignore': '*.local.json' },
      { folder: name },
    ).commit();
    scratch.run(['review']);
    scratch
      .write({ ...all('ls', 'make'), [`${name}/.claude/settings.local.json`]: allow('Bash(tox)') })
      .git('add', '-A');
    assert.deepEqual(
      scratch.findings('diff').sort(),
      [
        `local-widens ${name}/.claude/settings.local.json:4`,
        ...paths.map((path) => `widened ${path}:5`),
      ].sort(),
    );
    assert.deepEqual(scratch.findings('diff', '--staged'), [`widened ${paths[0]}:5`]);
    for (const path of paths) scratch.run(['revoke', '--', `${path}:5`]);
    assert.deepEqual(
      paths.map((path) => JSON.parse(scratch.read(path))),
      Object.values(all('ls')),
    );
  };

  it('with spaces, signs and other scripts', works("-a b '[x]' {a,b} $HOME %41% #1 é😀"));
  itOnPosix(
    'such a name',
    'with quotes, a backslash, a colon and a line break',
    works(':(a) "b" \\c\nd'),
  );
  itOnPosix('such a name', 'with a star', works('a*b'));
  itOnLinux('a name that git leaves as it is', 'with a decomposed accent', works('cafe\u0301'));

  itOnLinux('a name that is not UTF-8', 'that cannot be spelt is a finding', () => {
    const scratch = new Scratch();
    mkdirSync(Buffer.from(scratch.path('café'), 'latin1'));
    assert.match(
      scratch.run(['scan']).stdout,
      /^caf\uFFFD:1 {2}medium {2}unreadable .*its name is not valid UTF-8/,
    );
  });
});
