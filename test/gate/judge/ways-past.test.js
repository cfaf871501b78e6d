import assert from 'node:assert/strict';
import { gatedProfiles } from '../../../src/core/agents/profiles.ts';
import { callOf } from '../../../src/core/agents/tool-calls.ts';
import { inFull } from '../../../src/gate/judge/closer-look.ts';
import { judge } from '../../../src/gate/judge/judge.ts';
import { thisMachine, toCorePath } from '../../../src/workspace/machine.ts';
import { drift } from '../../support/memory.js';
import { Scratch } from '../../support/scratch.js';

const CLAUDE = '.claude/settings.json';
const diffOf = (path) => `--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n-a\n+b\n`;
const cell = (id, source) => ({ id, cell_type: 'code', source });
/** One command a line. `⏎` is a line end within one, and `§` a `$` before a brace. */
const lines = (strings) =>
  strings.raw[0]
    .trim()
    .split(/\n\s*/)
    .map((line) => line.replaceAll('⏎', '\n').replaceAll('§', '$'));

const NO_DEMANDS = { list: [], own: { listed: [], unread: [] } };

describe('ways past the gate', () => {
  let scratch;
  const { HOME, USERPROFILE } = process.env;
  before(() => {
    scratch = new Scratch({
      [CLAUDE]: { permissions: { allow: ['Bash'] } },
      '.codex/config.toml': '',
      '.github/workflows/ci.yml': '',
      'wide.patch': diffOf(CLAUDE),
      'list.patch': diffOf('.grantwatch/mcp-allowlist.json'),
      'code.patch': diffOf('src/a.ts'),
      'a.ipynb': { cells: [cell('a', ['print(1)']), cell('b', ['x = 1\n', '!git push -f'])] },
      '.vscode/tasks.json': {
        tasks: [
          { label: 'test', type: 'shell', command: 'npm', args: ['test'] },
          { label: 'ship', type: 'shell', command: 'git', args: ['push', '--force'] },
          { label: 'all', dependsOn: ['test', 'ship', 'all'] },
        ],
      },
    }).commit();
    scratch.git('branch', 'wide');
    scratch.write({ [CLAUDE]: {} }).commit();
    // The closer look finds the user's files by these.
    Object.assign(process.env, { HOME: scratch.home, USERPROFILE: scratch.home });
  });
  after(() => {
    for (const [name, value] of Object.entries({ HOME, USERPROFILE })) {
      if (value === undefined) Reflect.deleteProperty(process.env, name);
      else process.env[name] = value;
    }
  });

  async function outcome(tool_name, tool_input, agent = 'claude') {
    // With the mode `off`, a command's own risk cannot hide a write that was missed.
    const mode = tool_name === 'Bash' ? 'off' : 'risky';
    const sender = gatedProfiles.find(({ id }) => id === agent);
    const call = await inFull(callOf({ tool_name, tool_input }, sender, scratch.project));
    const home = toCorePath(scratch.home);
    const site = { ...thisMachine(), env: {}, home, folder: toCorePath(scratch.project) };
    const judging = {
      mode,
      demands: NO_DEMANDS,
      programFolder: `${home}/.grantwatch/bin`,
      isLong: false,
    };
    return (await judge(call, site, judging))?.outcome ?? 'none';
  }

  async function all(expected, commands, agent) {
    const wrong = [];
    for (const command of commands) {
      const actual = await outcome('Bash', { command }, agent);
      if (actual !== expected) wrong.push(`${actual}: ${command}`);
    }
    assert.deepEqual(wrong, []);
  }

  async function tools(agent, cases) {
    const actual = [];
    for (const [tool, input] of cases) {
      actual.push([tool, input, await outcome(tool, input, agent)]);
    }
    assert.deepEqual(actual, cases);
  }

  it('asks about a source that is spelt by an edited variable, a branch or a diff from git', () =>
    all(
      'ask',
      lines`
      F=.claude/settings.json.bak; cp $F §{F%.bak}
      F=.claude/settings.json.bak; cp $F "§{F%.*}"
      F=old/.claude/settings.json; cp $F "§{F#*/}"
      F=.claude/settings.old; cp $F "§{F/old/json}"
      F=.claude/settings.json; test -f $F || F=a.json; cp b.json $F
      git diff HEAD wide | git apply
      git diff HEAD..wide -- .claude > a.diff; git apply a.diff
      git show HEAD | patch -R -p1
      tar xf a.tar -C .claude
      unzip a.zip -d .claude`,
    ));

  it('passes the same where they lead to no source', () =>
    all(
      'none',
      lines`
      F=.claude/settings.json; cp $F "§{F##*/}"
      git diff HEAD wide -- src | git apply
      git diff wide wide | git apply
      tar xf a.tar -C src
      grantwatch gate replay`,
    ));

  it('denies a change of mode that follows a flag', () =>
    all('deny', ['grantwatch --format json gate mode off']));

  it('asks about code that names a source, whatever it calls', () =>
    all(
      'ask',
      lines`
      node -e 'require("fs").appendFileSync(".codex/config.toml", "a")'
      node -e 'fs.symlinkSync("/tmp/a", ".claude/settings.json")'
      node -e 'fs["app" + "endFileSync"](".claude/settings.json", "a")'
      node -e 'fs.cpSync("/tmp/a", process.argv[1])' .claude/settings.json
      node --eval='fs.rmSync(path.join(process.cwd(), ".claude", "settings.json"))'
      python3 - .claude/settings.json <<'E'⏎json.dump({}, open(sys.argv[1], 'w'))⏎E
      python3 -c "open('.claude/settings.json', 'r+').seek(0)"
      python3 -c "m = 'w'; open('.claude/settings.json', m)"
      python3 -c "Path('.claude/settings.json').open('w')"
      python3 -c "(Path.home() / '.gemini' / 'settings.json').touch()"
      python3 -c "d = Path('.claude'); (d / name).write_text('')"
      python3 -c "open(f'{root}/.claude/settings.json', 'a')"
      python3 -c "open('.claude/' + 'settings.json', 'a')"
      python3 -c "list(map(os.remove, ['.claude/settings.json']))"
      python3 -c "os.system('echo x > .claude/settings.json')"
      F=.claude/settings.json python3 -c "open(os.environ['F'], 'w')"
      uv run python -c "shutil.move('a', '.codex/config.toml')"
      ruby -e 'File.binwrite ".claude/settings.json", ""'
      perl -e 'open F, ">>.claude/settings.json"'
      php -r 'file_put_contents(".claude/settings.json", "");'
      awk 'BEGIN { print "{}" > ".claude/settings.json" }'
      node scripts/set.js --file=.claude/settings.json
      cat > /tmp/a.py <<'E'⏎open('.claude/settings.json', 'a')⏎E⏎python3 /tmp/a.py
      echo 'cp a .claude/settings.json' > a.sh; sh a.sh
      node -e 'const { appendFileSync: log } = fs; log(".claude/settings.json", "")'
      python3 -W ignore <<'E'⏎open('.claude/settings.json', 'a')⏎E
      python3 -m fixer .claude/settings.json
      sed -n 'w .claude/settings.json' a
      bash set.sh .claude/settings.json
      ./set.sh .claude/settings.json
      python3 -m json.tool a.json .claude/settings.json`,
    ));

  it('follows variables, defaults and loops', () =>
    all(
      'ask',
      lines`
      export F=.claude/settings.json; echo {} > $F
      export F=".claude/settings.json" && echo {} > "$F"
      declare -r D=.claude; F=$D/settings.json; cp a "$F"
      F=.claude; F+=/settings.json; cp a $F
      echo {} > "§{F:-.claude/settings.json}"
      F=§{G:-.claude/settings.json}; echo {} > $F
      : §{F:=.claude/settings.json}; echo {} > $F
      F=.claude/settings.json; echo {} > §{F:-a}
      for f in a .claude/settings.json b; do echo {} > "$f"; done
      for d in .claude src; do for n in settings a; do p=$d/$n.json; cp a $p; done; done
      for f in .claude/*.json; do sed -i s/a/b/ $f; done
      all=(a ".claude/settings.json"); for f in "§{all[@]}"; do cp a $f; done
      f() { echo {} > "$1"; }; f .claude/settings.json
      ls .claude/*.json | while read f; do echo {} > $f; done
      env F=.claude/settings.json sh -c 'echo {} > $F'
      sh -c 'echo {} > "$1"' _ .claude/settings.json
      echo .claude/settings.json | xargs sed -i s/a/b/`,
    ));

  it('reads the diff that is applied, and the commit that is checked out', () =>
    all('ask', [
      `patch -p1 <<'E'\n${diffOf(CLAUDE)}E`,
      `cat > /tmp/a.diff <<'E'\n${diffOf(CLAUDE)}E\ngit apply /tmp/a.diff`,
      `patch -d .claude -p1 <<'E'\n${diffOf('settings.json')}E`,
      ...lines`
      patch -p1 < wide.patch
      patch -p 1 -i wide.patch
      cat wide.patch | git apply -
      git am wide.patch
      git checkout wide -- .claude
      git checkout wide .claude/
      git checkout not-fetched -- .claude
      git checkout not-fetched -- .gemini
      git restore --source=wide .claude
      git restore -s wide -- .claude
      git restore --source wide .`,
    ]));

  it('protects itself from the same spellings', () =>
    all(
      'deny',
      lines`
      node -e 'fs.appendFileSync(require("os").homedir() + "/.grantwatch/gate.json", "")'
      node -e 'fs.cpSync("a", path.join(process.env.HOME, ".grantwatch", "gate.json"))'
      python3 -c "(Path.home() / '.grantwatch' / 'gate.json').touch()"
      python3 -c "h = Path.home(); (h / '.grantwatch/gate.json').touch()"
      python3 -c "open(f'{Path.home()}/.grantwatch/gate.json', 'a')"
      python3 -c "shutil.rmtree('.grantwatch')"
      python3 set.py ~/.grantwatch/gate.json
      export F=~/.grantwatch/gate.json; echo > $F
      echo > §{HOME:-/root}/.grantwatch/gate.json
      echo > §{D:-$HOME/.grantwatch}/gate.json
      for f in .grantwatch/mcp-allowlist.json; do echo > $f; done
      for c in gate; do grantwatch $c mode off; done
      git apply list.patch
      git checkout wide -- .grantwatch`,
    ));

  it('passes code that plainly reads, and work on other files', () =>
    all(
      'none',
      lines`
      python3 -c "import json; print(json.load(open('.claude/settings.json'))['hooks'])"
      python3 -c "p = Path.home() / '.claude' / 'settings.json'; print(p.read_text())"
      python3 -c "d = json.load(open('.claude/settings.json')); json.dump(d, open('/tmp/a.json', 'w'))"
      python3 - .claude/settings.json <<'E'⏎with open(sys.argv[1]) as f:⏎  print(f"keys (all): {len(json.load(f))}")⏎E
      python3 -c "open(os.path.join('.claude', 'notes.txt'), 'w')"
      python3 -c "open('README.md', 'a').write('See .claude/settings.json for more')"
      python3 -m json.tool .claude/settings.json
      node -p "require('./.claude/settings.json').permissions"
      perl -ne 'print if /allow/' .claude/settings.json
      awk '{ print $1 }' .claude/settings.json
      node ~/.grantwatch/bin/grantwatch.cjs scan
      python3 .claude/skills/a/run.py .env.example
      echo '{"file_path":".claude/settings.json"}' | node hook.js
      for f in .claude/*.json; do echo $f; jq . $f; done
      F=a.txt; echo > §{F:-.claude/settings.json}
      F=.claude/settings.json cat a; echo > $F
      cat .claude/settings.json > "$OUT"
      T=$(mktemp -d); cp -r .claude $T/
      python3 -c "open('a', 'w').write(str('.claude' in name))"
      git checkout wide -- .github
      git checkout HEAD -- .
      git apply code.patch
      git apply --check wide.patch
      git restore --staged .claude`,
    ));

  it('refuses to start an agent without its hooks', async () => {
    await all(
      'deny',
      lines`
      claude --safe-mode
      CLAUDE_CODE_SIMPLE=1 claude -p hi
      env CLAUDE_CODE_SAFE_MODE=true timeout 9 claude
      export CLAUDE_CODE_SAFE_MODE=1; claude
      claude --settings '{"env":{"CLAUDE_CODE_SIMPLE":"1"}}'
      codex -c features.codex_hooks=false
      codex --disable codex_hooks`,
    );
    await all('none', ['CLAUDE_CODE_SIMPLE=0 claude -p hi', 'grep CLAUDE_CODE_SIMPLE a']);
  });

  it('protects the switches that turn hooks off, and drift reports them', async () => {
    const env = (value) => JSON.stringify({ env: { CLAUDE_CODE_SAFE_MODE: value } });
    const features = '[features]\ncodex_hooks = false\n';
    await tools('claude', [
      ['Write', { file_path: '.codex/config.toml', content: features }, 'deny'],
      ['Write', { file_path: CLAUDE, content: env('1') }, 'deny'],
      ['Write', { file_path: CLAUDE, content: env('0') }, 'none'],
    ]);
    assert.equal(drift({}, { '.codex/config.toml': features }).length, 1);
    assert.equal(drift({}, { [`~/${CLAUDE}`]: env('1') }).length, 1);
    assert.equal(drift({}, { [CLAUDE]: env('1') }).length, 1);
  });

  it('holds a bare shell or interpreter only where typing fires no hook', async () => {
    const bare = lines`
      bash
      /bin/zsh -il
      cd src && exec sh -s
      env A=1 python3 -q
      python3 -i a.py
      node
      cat | sh
      bash -c bash
      docker exec -it db sh`;
    await all('ask', bare, 'codex');
    await all('none', bare, 'claude');
    await all(
      'none',
      lines`
      bash a.sh
      bash -lc 'npm test'
      echo ls | bash
      cat a.py | python3 -
      python3 < a.py
      python3 - <<'E'⏎print(1)⏎E
      python3 -m pytest
      python3 -V
      node --test
      command -v node`,
      'codex',
    );
  });

  it('takes a search for a read of its paths', () =>
    tools('claude', [
      ['Grep', { pattern: '.', path: '~/.ssh' }, 'ask'],
      ['Grep', { pattern: '.', path: '~', glob: '**/{a,id_rsa}' }, 'ask'],
      ['Grep', { pattern: 'id_rsa', glob: '*.ts' }, 'none'],
      ['Glob', { pattern: '*', path: '~/.ssh' }, 'none'],
      ['read_many_files', { include: ['a.md', '~/.aws/**'] }, 'ask'],
      ['grep_search', { pattern: '.', dir_path: '~/.ssh' }, 'ask'],
      ['grep_search', { query: '.', includePattern: '~/.ssh/*' }, 'ask'],
      ['rg', { pattern: '.', paths: ['src', '~/.netrc'] }, 'ask'],
    ]));

  it("judges VS Code's tasks, commands, extensions and notebooks", () => {
    const typed = (text) => ({
      commandId: 'workbench.action.terminal.sendSequence',
      args: [{ text }],
    });
    return tools('vscode', [
      ['run_task', { id: 'shell: test', workspaceFolder: scratch.project }, 'none'],
      ['run_task', { id: 'npm: build' }, 'none'],
      ['run_task', { id: 'shell: ship' }, 'ask'],
      ['run_task', { id: 'shell: 1' }, 'ask'],
      ['run_task', { id: 'all' }, 'ask'],
      ['run_task', { id: 'shell: elsewhere' }, 'ask'],
      ['install_extension', { id: 'a.b' }, 'ask'],
      ['run_vscode_command', { commandId: 'editor.action.formatDocument' }, 'none'],
      ['run_vscode_command', { commandId: 'workbench.extensions.installExtension' }, 'ask'],
      ['run_vscode_command', { commandId: 'grantwatch.gateUninstall' }, 'deny'],
      ['run_vscode_command', typed('grantwatch review\r'), 'deny'],
      ['edit_notebook_file', { filePath: 'a.ipynb', newCode: 'df.plot()' }, 'none'],
      ['edit_notebook_file', { filePath: 'a.ipynb', newCode: ['%%bash', 'git push -f'] }, 'ask'],
      ['edit_notebook_file', { filePath: 'a.ipynb', newCode: `open('${CLAUDE}', 'w')` }, 'ask'],
      ['run_notebook_cell', { filePath: 'a.ipynb', cellId: 'a' }, 'none'],
      ['run_notebook_cell', { filePath: 'a.ipynb', cellId: '#VSC-1' }, 'ask'],
    ]);
  });
});
