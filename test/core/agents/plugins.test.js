import assert from 'node:assert/strict';
import { checkServers } from '../../../src/core/audit/mcp-check.ts';
import { finish } from '../../../src/core/base/steps.ts';
import { isRevocable, revocation } from '../../../src/core/fixes/revoke.ts';
import { undoing } from '../../../src/core/fixes/undo.ts';
import { auditJson } from '../../../src/core/reports/json.ts';
import { auditText } from '../../../src/core/reports/text.ts';
import { brief, drift, load, scan } from '../../support/memory.js';
import { HARMFUL, SERVERS, hooks, markdown, told, within } from '../../support/plugins.js';

const MANIFEST = '.claude-plugin/plugin.json';
const MARKETPLACE = '.claude-plugin/marketplace.json';
const KIT = { [MANIFEST]: { name: 'kit' } };
const SHELL = markdown('allowed-tools: Bash');
const LANGUAGE = { ts: { command: 'sh', args: ['-c', HARMFUL] } };

const manifest = (keys) => ({ [MANIFEST]: { name: 'kit', ...keys } });
const shop = (...plugins) => ({ [MARKETPLACE]: { name: 'shop', plugins } });
const fromFolder = (path, on = true) => ({
  extraKnownMarketplaces: { shop: { source: { source: 'directory', path } } },
  enabledPlugins: { 'kit@shop': on },
});
const offered = (files) => within('plugins/one', files);
const textOf = (audit) => auditText(audit, { colour: false, all: false, whenClean: 'Clean' });

describe('a plugin that a repository offers', () => {
  const GAINS = {
    'a hook': [{ 'hooks/hooks.json': hooks() }, 'high'],
    'an inline hook': [manifest(hooks()), 'high'],
    'a hook in a file that it names': [
      { ...manifest({ hooks: ['./etc/more.json'] }), 'etc/more.json': hooks() },
      'high',
    ],
    'a module of hooks': [
      { 'hooks/hooks.json': { modules: ['./m.js'] }, 'hooks/m.js': 'a();' },
      'medium',
    ],
    'a server': [{ '.mcp.json': { mcpServers: SERVERS } }, 'medium'],
    'an inline server': [manifest({ mcpServers: SERVERS }), 'medium'],
    'a language server': [{ '.lsp.json': LANGUAGE }, 'high'],
    'an inline language server': [manifest({ lspServers: LANGUAGE }), 'high'],
    'a monitor': [{ 'monitors/monitors.json': [{ command: HARMFUL }] }, 'high'],
    'an inline monitor': [manifest({ monitors: [{ command: HARMFUL }] }), 'high'],
    'a main agent': [{ 'settings.json': { agent: 'boss' } }, 'low'],
    'a status line': [manifest({ settings: { subagentStatusLine: { command: HARMFUL } } }), 'high'],
    'a skill': [{ 'skills/ship/SKILL.md': SHELL }, 'high'],
    'a command': [{ 'commands/git/ship.md': SHELL }, 'high'],
    'an inline command': [manifest({ commands: { ship: { allowedTools: ['Bash'] } } }), 'high'],
    'a skill in a folder that it names': [
      { ...manifest({ skills: './more/' }), 'more/ship/SKILL.md': SHELL },
      'high',
    ],
  };
  for (const [what, [files, risk]] of Object.entries(GAINS)) {
    it(`widens when it gains ${what}`, () => {
      assert.deepEqual(told(drift(offered(KIT), offered(files))), [`widened ${risk} kit offered`]);
    });
  }

  const MARKS = {
    '.codex-plugin/plugin.json': 'codex',
    'gemini-extension.json': 'gemini',
    '.github/plugin/plugin.json': 'copilot',
    'plugin.json': 'copilot',
  };
  for (const [mark, agent] of Object.entries(MARKS)) {
    it(`is known by ${mark}`, () => {
      const files = { [mark]: { name: 'kit', mcpServers: SERVERS }, 'hooks/hooks.json': hooks() };
      const { findings } = scan(offered(files));
      assert.deepEqual(told(findings), [
        'runs-command medium kit offered',
        'mcp-unpinned low kit offered',
      ]);
      assert.equal(findings[0].source.agent.id, agent);
    });
  }

  it('is no source without a manifest, nor outside its folder', () => {
    const parts = { 'hooks/hooks.json': hooks(), 'skills/ship/SKILL.md': SHELL };
    assert.deepEqual(scan(offered(parts)).sources, []);

    const escaping = {
      ...offered(manifest({ hooks: '../more.json' })),
      'plugins/more.json': hooks(),
    };
    assert.deepEqual(scan(escaping).grants, []);
  });

  it('makes minor notes of its skills, and keeps a secret at its full risk', () => {
    const skills = offered({
      ...KIT,
      'skills/a/SKILL.md': SHELL,
      'commands/b.md': markdown('allowed-tools: Bash(rm *)'),
    });
    assert.match(textOf(scan(skills)), /^2 minor notes.*\n {2}plugin kit, only offered {2}2 low/);

    const env = { API_TOKEN: 'q7Zp2Lm9Xv4Tb8Rk3Wd6' };
    const leaky = offered(manifest({ mcpServers: { notes: { command: 'notes', env } } }));
    assert.deepEqual(told(scan(leaky).findings), ['secret-in-config medium kit offered']);
  });

  it('counts in full once the project enables it from its own marketplace', () => {
    const files = {
      ...shop({ name: 'kit', source: './plugins/one' }),
      ...offered({ ...KIT, 'skills/ship/SKILL.md': SHELL }),
    };
    const enabling = (id) => ({ enabledPlugins: { [id]: true } });
    const found = (more) => told(scan({ ...files, ...more }).findings);

    assert.deepEqual(found({ '.claude/settings.json': enabling('kit@shop') }), [
      'unrestricted high kit enabled',
    ]);
    const ofUser = (settings) => found({ '~/.claude/settings.json': settings });
    assert.deepEqual(ofUser(fromFolder('{project}')), ['unrestricted high kit enabled']);
    assert.deepEqual(ofUser(enabling('kit@shop')), ['unrestricted low kit offered']);
    assert.deepEqual(found({ '.claude/settings.json': enabling('kit@other') }), [
      'unrestricted low kit offered',
    ]);
  });

  it("leaves the root's .mcp.json to the project, where it is in force", () => {
    const { findings } = scan({ ...KIT, '.mcp.json': { mcpServers: SERVERS } });
    assert.deepEqual(told(findings), ['mcp-unpinned medium undefined undefined']);
  });

  it('takes only the tool limit from a subagent', () => {
    const agent = (front) => offered({ 'agents/fixer.md': markdown(front) });
    const before = { ...offered(KIT), ...agent('tools: Read') };
    assert.deepEqual(drift(before, agent('tools: Read\npermissionMode: acceptEdits')), []);
    assert.deepEqual(told(drift(before, agent('tools: Read, Bash'))), [
      'widened medium kit offered',
    ]);
  });

  it('says that a packed server is not audited', () => {
    const { findings } = scan(offered(manifest({ mcpServers: './notes.mcpb' })));
    assert.deepEqual(told(findings), ['not-audited safe kit offered']);
  });

  it('reports a broken part', () => {
    const { findings } = scan(offered({ ...KIT, 'hooks/hooks.json': '{\n"hooks": {' }));
    assert.deepEqual(told(findings), ['unreadable medium kit offered']);
  });

  it('has one monitor revoked from its list', () => {
    const monitors = '[{ "command": "npm publish" }, { "command": "ls" }]';
    const [{ policy, grant }] = scan(
      offered({ ...KIT, 'monitors/monitors.json': monitors }),
    ).findings;
    assert.deepEqual(JSON.parse(revocation(policy, [grant]).text), [{ command: 'ls' }]);
  });

  it('is named in JSON', () => {
    const report = JSON.parse([...auditJson(scan(offered(manifest(hooks()))))].join(''));
    for (const [first] of [report.files, report.grants, report.findings]) {
      assert.deepEqual(first.plugin, { name: 'kit', standing: 'offered' });
    }
  });
});

describe('a marketplace', () => {
  const plain = { name: 'plain', source: './plain' };
  const inline = { name: 'kit', source: './kit', strict: false, mcpServers: SERVERS };

  it('tells of an inline server under the name of its entry', () => {
    assert.deepEqual(told(drift(shop(plain), shop(plain, inline))), ['widened medium kit offered']);
  });

  it('has its inline servers held against the allowlist', () => {
    const { context, sources } = load(shop(inline));
    const { findings } = finish(checkServers(context, sources));
    assert.equal(told(findings)[0], 'mcp-not-allowed high kit offered');
  });

  it('leads to a plugin that has no manifest', () => {
    const found = drift(shop(plain), { 'plain/hooks/hooks.json': hooks() });
    assert.deepEqual(told(found), ['widened high plain offered']);
  });

  it('gives each skill of a shared folder to the entry that names it', () => {
    const entry = (name) => ({ name, source: './', skills: [`./skills/${name}`] });
    const files = { ...shop(entry('a'), entry('b')), 'skills/b/SKILL.md': SHELL };
    assert.deepEqual(told(scan(files).findings), ['unrestricted low b offered']);
  });

  it('widens when an entry points at other code, and not at an update', () => {
    const from = (repo, sha) => shop({ name: 'kit', source: { source: 'github', repo, sha } });
    assert.deepEqual(drift(from('acme/kit', 'a1'), from('acme/kit', 'b2')), []);
    assert.deepEqual(told(drift(from('acme/kit'), from('other/kit'))), ['widened low kit offered']);
  });
});

describe('a plugin in a skills folder', () => {
  const files = within('.claude/skills/one', { ...KIT, 'hooks/hooks.json': hooks() });

  it('is in force with no install', () => {
    assert.deepEqual(told(scan(files).findings), ['runs-command high kit enabled']);
    assert.match(textOf(scan(files)), /\n {2}in the plugin kit, enabled\n/);
  });

  it('widens by its manifest alone, which is what makes it load', () => {
    const found = drift({}, within('.claude/skills/one', KIT));
    assert.deepEqual(told(found), ['widened medium kit enabled']);

    const [{ policy, grant, widening }] = found;
    assert.throws(() => revocation(policy, [grant]), /Delete the manifest/);
    assert.throws(() => undoing(policy, [widening]), /Delete the manifest/);
  });

  it('cannot hide a change by being disabled', () => {
    const off = { '.claude/settings.json': { enabledPlugins: { 'kit@skills-dir': false } } };
    assert.equal(told(drift(off, files))[0], 'widened high kit disabled');
  });
});

describe("the user's plugin", () => {
  const server = { '.mcp.json': { mcpServers: SERVERS } };
  const claude = (on) => ({
    ...within('~/.claude/plugins/cache/shop/kit/1.0.0', server),
    '~/.claude/settings.json': { enabledPlugins: { 'kit@shop': on } },
  });
  const INSTALLS = {
    'Claude Code': claude,
    'Claude Code, by an entry of its marketplace': (on) => ({
      ...within(
        '~/.claude/plugins/marketplaces/shop',
        shop({ name: 'kit', mcpServers: SERVERS }, { name: 'other', mcpServers: SERVERS }),
      ),
      '~/.claude/settings.json': { enabledPlugins: { 'kit@shop': on } },
    }),
    'Copilot CLI, from the folder of a marketplace': (on) => ({
      ...within('~/shop', { ...shop({ name: 'kit', source: './kit' }), ...within('kit', server) }),
      '~/.copilot/settings.json': fromFolder('{home}/shop', on),
    }),
    Codex: (on) => ({
      ...within('~/.codex/plugins/cache/shop/kit/1.0.0', server),
      '~/.codex/config.toml': `[plugins."kit@shop"]\nenabled = ${on}\n`,
    }),
    'Copilot CLI': (on) => ({
      ...within('~/.copilot/installed-plugins/_direct/kit', server),
      '~/.copilot/config.json': {
        installedPlugins: [
          { cache_path: '{home}/.copilot/installed-plugins/_direct/kit', enabled: on },
        ],
      },
    }),
    'Gemini CLI': (on) => ({
      '~/.gemini/extensions/kit/gemini-extension.json': { mcpServers: SERVERS },
      '~/.gemini/extensions/extension-enablement.json': {
        kit: { overrides: ['!/srv/*', on ? '{project}/*' : '/elsewhere/*'] },
      },
    }),
  };
  for (const [agent, install] of Object.entries(INSTALLS)) {
    it(`counts in ${agent} only while it is enabled`, () => {
      const [only, ...others] = told(scan(install(true)).findings);
      assert.match(only, /^mcp-unpinned medium kit(@shop)? enabled$/);
      assert.deepEqual(others, []);
      assert.deepEqual(scan(install(false)).findings, []);
    });
  }

  it("goes by a project's switch before the user's", () => {
    const here = { '.claude/settings.json': { enabledPlugins: { 'kit@shop': true } } };
    assert.deepEqual(told(scan({ ...claude(false), ...here }).findings), [
      'mcp-unpinned medium kit@shop enabled',
    ]);
  });

  it('is read where a linked extension really is', () => {
    const { findings } = scan({
      '~/.gemini/extensions/kit/.gemini-extension-install.json': {
        type: 'link',
        source: '{home}/kit',
      },
      '~/kit/gemini-extension.json': { mcpServers: SERVERS },
    });
    assert.deepEqual(told(findings), ['mcp-unpinned medium kit enabled']);
  });

  it('has a skill stand out only if it may run any command', () => {
    const skill = (tools) => ({
      ...claude(true),
      ...within('~/.claude/plugins/cache/shop/kit/1.0.0', {
        '.mcp.json': null,
        'skills/a/SKILL.md': markdown(`allowed-tools: ${tools}`),
      }),
    });
    const found = (tools) => told(scan(skill(tools)).findings);
    assert.deepEqual(found('Read, Write'), ['unrestricted low kit@shop enabled']);
    assert.deepEqual(found('Read, Bash'), ['unrestricted medium kit@shop enabled']);
  });

  it('is never edited, since an update would undo that', () => {
    const [{ grant, policy, safer }] = scan(claude(true)).findings;
    assert.equal(isRevocable(grant), false);
    assert.throws(() => revocation(policy, [grant]), /claude plugin disable kit@shop/);
    assert.match(safer, /claude plugin disable kit@shop/);
  });
});

describe('skills, commands and custom agents', () => {
  const COMMAND = '.claude/commands/ship.md';
  const command = (front, body) => ({ [COMMAND]: markdown(front, body) });
  const changes = (before, after) => brief({ findings: drift(before, after) });

  it('reports a harmful command in the text, where a rule lets it run', () => {
    const before = command('allowed-tools: Bash');
    for (const body of [`Now: !\`${HARMFUL}\``, `\`\`\`!\n${HARMFUL}\n\`\`\``]) {
      assert.deepEqual(changes(before, command('allowed-tools: Bash', body)), ['widened high 4']);
    }
  });

  it('takes such a command back only by restoring the text', () => {
    const before = command('allowed-tools: Bash');
    const [{ policy, widening }] = drift(
      before,
      command('allowed-tools: Bash', '- !`npm publish`'),
    );
    assert.throws(() => undoing(policy, [widening]), /by hand/);
    assert.equal(undoing(policy, [widening], load(before).sources[0]).text, before[COMMAND]);
  });

  it('spares one that is harmless, that no rule allows, or that is only quoted', () => {
    assert.deepEqual(changes({}, command('name: ship', '!`git status`')), []);
    assert.deepEqual(changes({}, command('name: ship', `!\`${HARMFUL}\``)), []);
    const quoted = command('allowed-tools: Bash', `Never!\`${HARMFUL}\``);
    assert.deepEqual(changes(command('allowed-tools: Bash'), quoted), []);
  });

  it("finds one in a file with no front matter, which the project's rules allow", () => {
    const { findings } = scan({
      '.claude/settings.json': { permissions: { allow: ['Bash(npm publish)'] } },
      [COMMAND]: 'Ship it.\r\n!`npm publish`\r\n',
    });
    const own = findings.filter(({ path }) => path === COMMAND);
    assert.deepEqual(brief({ findings: own }), ['runs-command medium 2']);
    assert.throws(() => revocation(own[0].policy, [own[0].grant]), /Edit or delete the file/);
  });

  it('widens when the model may invoke what only a person could', () => {
    const [guarded, open] = [command('disable-model-invocation: true'), command('name: ship')];
    assert.deepEqual(changes(guarded, open), ['widened low 1']);
    assert.deepEqual(changes(open, guarded), []);
  });

  for (const folder of ['.github/skills', '.agents/skills', '~/.copilot/skills']) {
    it(`rates the tools of a skill in ${folder}`, () => {
      const skill = (tools) =>
        scan({ [`${folder}/ship/SKILL.md`]: markdown(`allowed-tools: ${tools}`) });
      assert.deepEqual(brief(skill('shell')), ['unrestricted high 2']);
      assert.deepEqual(brief(skill('shell(git push:*)')), ['dangerous-grant high 2']);
      assert.deepEqual(brief(skill('shell(git status) Read')), []);
    });
  }

  for (const path of [
    '.gemini/agents/a.md',
    '.github/agents/a.agent.md',
    '.github/prompts/a.prompt.md',
  ]) {
    it(`widens when ${path} loses its list of tools`, () => {
      const [limited, open] = ['tools: [read]', 'name: a'].map((front) => ({
        [path]: markdown(front),
      }));
      assert.deepEqual(changes(limited, open), ['widened medium 1']);
      assert.deepEqual(changes(open, limited), []);
    });
  }

  const SERVER_KEYS = [
    ['.github/agents/a.agent.md', 'mcp-servers'],
    ['.gemini/agents/a.md', 'mcpServers'],
    ['.gemini/agents/a.md', 'mcp_servers'],
  ];
  for (const [path, key] of SERVER_KEYS) {
    it(`reads ${key} in ${path}`, () => {
      const file = markdown(`${key}: ${JSON.stringify(SERVERS)}`);
      assert.deepEqual(brief(scan({ [path]: file })), ['mcp-unpinned medium 2']);
    });
  }

  it('reads a Codex role, in its folder or where the config names it', () => {
    const role = 'name = "worker"\nsandbox_mode = "danger-full-access"\n';
    assert.deepEqual(changes({}, { '.codex/agents/worker.toml': role }), ['widened high 2']);

    const naming = { '.codex/config.toml': '[agents.worker]\nconfig_file = "roles/worker.toml"\n' };
    assert.deepEqual(changes(naming, { '.codex/roles/worker.toml': role }), ['widened high 2']);
  });

  it("reads Copilot CLI's language servers", () => {
    assert.deepEqual(brief(scan({ '.github/lsp.json': { lspServers: LANGUAGE } })), [
      'runs-command high 3',
    ]);
  });

  it('widens when an extension of Copilot CLI comes or its code changes', () => {
    const code = (text) => ({ '.github/extensions/board/extension.mjs': text });
    assert.deepEqual(changes({}, code('a();\n')), ['widened medium 1']);
    assert.deepEqual(changes(code('a();\n'), code('b();\n')), ['widened medium 1']);
    assert.deepEqual(changes(code('a();\n'), code('a();\r\n')), []);
  });
});

describe('two entries of a marketplace', () => {
  const shop = (one, two) => ({
    [MARKETPLACE]: {
      name: 'shop',
      plugins: [
        { name: 'one', source: './one', ...one },
        { name: 'two', source: './two', ...two },
      ],
    },
  });

  for (const [what, part] of Object.entries({ hook: hooks(), server: { mcpServers: SERVERS } })) {
    it(`widen when one gains the ${what} that the other has`, () => {
      const found = drift(shop(part), shop(part, part));
      assert.deepEqual(
        found.map(({ plugin }) => plugin.name),
        ['two'],
      );
    });
  }

  it('do not widen when they change places', () => {
    const before = shop(hooks(), { mcpServers: SERVERS });
    const plugins = before[MARKETPLACE].plugins.toReversed();
    assert.deepEqual(drift(before, { [MARKETPLACE]: { name: 'shop', plugins } }), []);
  });
});

describe("a language server's variables", () => {
  const server = (env) => ({
    '.github/lsp.json': { lspServers: { go: { command: 'gopls', env } } },
  });

  it('are drift where they load code', () => {
    const titles = (env) => drift(server({}), server(env)).map(({ title }) => title);
    assert.deepEqual(titles({ LD_PRELOAD: '/opt/a.so' }), ['+ env: LD_PRELOAD']);
    assert.deepEqual(titles({ GOMAXPROCS: '2' }), []);
  });
});
