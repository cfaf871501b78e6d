import assert from 'node:assert/strict';
import fc from 'fast-check';
import { agentById } from '../../src/core/agents/index.ts';
import { hookCommands } from '../../src/core/agents/own-hook.ts';
import { contextOf } from '../../src/core/audit/configs.ts';
import { clutterOf } from '../../src/core/fixes/bulk.ts';
import { BUILT_IN_NAMES } from '../../src/core/hazards/protection-groups.ts';
import { breachesOf, builtInProtection } from '../../src/core/hazards/protections.ts';
import { allHazards } from '../../src/core/hazards/table.ts';
import { shell } from '../../src/core/model/action.ts';
import { looseness } from '../../src/core/model/agent.ts';
import { policyAt } from '../../src/core/model/subjects.ts';
import { tools } from '../../src/core/protect/catalog.ts';
import { commaList, readUse } from '../../src/core/protect/notation.ts';
import { respellings } from '../../src/core/witness/respellings.ts';
import { ALLOWING } from '../support/allowing.js';
import {
  LINUX,
  WINDOWS,
  claude,
  decide,
  diff,
  drift,
  load,
  scan,
  terminalRules,
} from '../support/memory.js';
import { FORMATS, GEMINI_SETTINGS, PROBES, check } from '../support/policies.js';
import { cellOf, protect } from '../support/protecting.js';

const CONFIG = '.grantwatch/config.json';
const SETTINGS = '.claude/settings.json';
const GEMINI = '.gemini/settings.json';
const recording = (...protections) => ({ [CONFIG]: { protections } });
const verdicts = (agent, files, actions) =>
  actions.map((each) => decide(agent, files, each).verdict);
const texts = (cell) => cell.added.map(({ text }) => text);
const fallsUnder = (name, action) =>
  breachesOf(action, [builtInProtection(name, 'ask')], LINUX).length > 0;
const geminiAllowing = (...prefixes) => ({
  [GEMINI]: { tools: { allowed: prefixes.map((prefix) => `run_shell_command(${prefix})`) } },
});
const USERS_POLICIES = '~/.gemini/policies';
const GEMINI_GUARDS = '.gemini/policies/protections.toml';
const NO_COMMITS = `[[rule]]
toolName = "run_shell_command"
commandPrefix = "git commit"
decision = "deny"
priority = 500
`;

describe('the catalog of guards', () => {
  it('names only uses that fall under their protection', () => {
    const strays = Object.entries(tools()).flatMap(([name, rows]) =>
      rows.flatMap(({ programs, launchers, uses, rare }) => {
        const [launcher = ''] = commaList(launchers);
        const commands = commaList(programs).flatMap((program) =>
          [...commaList(uses), ...commaList(rare)].map(
            (use) => `${launcher} ${program} ${readUse(use).rest}`,
          ),
        );
        return commands.filter((command) => !fallsUnder(name, shell(command)));
      }),
    );
    assert.deepEqual(strays, []);
  });
});

describe('protecting', () => {
  const FORCED = [
    'git push --force',
    'git push origin main -f',
    'git push -uf origin main',
    'git push origin :old',
  ];

  for (const [agent, scope] of [
    ['claude', 'project'],
    ['codex', 'project'],
    ['gemini', 'project'],
    ['vscode', 'project'],
    ['opencode', 'project'],
    ['claude', 'user'],
    ['codex', 'user'],
    ['gemini', 'user'],
    ['vscode', 'user'],
  ]) {
    it(`makes ${agent} ask, with guards in the files of the ${scope}`, () => {
      const { plan, after } = protect(ALLOWING[agent]('git'), ['history'], { scope });
      assert.deepEqual(
        verdicts(agent, after, FORCED),
        FORCED.map(() => 'ask'),
      );
      assert.equal(decide(agent, after, 'git commit -m "Explain force push"').verdict, 'allow');
      assert.ok(plan.fixes.every(({ source }) => source.scope === scope));
    });
  }

  it('names the harmless work that a prefix takes along', () => {
    const stopped = (agent) =>
      protect(ALLOWING[agent]('git'), ['history']).plan.sideEffects.map(
        ({ action }) => action.command,
      );
    assert.ok(stopped('codex').includes('git push origin main'));
    assert.ok(!stopped('claude').includes('git push origin main'));
  });

  it('refuses where it is told to, but never a harmless use', () => {
    const commands = ['git push --force', 'git push origin main'];
    for (const [agent, harmless, scope] of [
      ['claude', 'allow'],
      ['opencode', 'allow'],
      ['codex', 'ask'],
      ['gemini', 'allow'],
      ['gemini', 'allow', 'user'],
    ]) {
      const { after } = protect(ALLOWING[agent]('git'), ['history'], { refuse: true, scope });
      assert.deepEqual(verdicts(agent, after, commands), ['deny', harmless], agent);
    }
    const { plan } = protect(ALLOWING.vscode('git'), ['history'], { refuse: true });
    assert.ok(cellOf(plan, 'history', 'vscode').onlyAsks);
  });

  it('goes from asking to refusing, and never back', () => {
    const asking = protect(ALLOWING.claude('npm'), ['publishing']).after;
    const refusing = protect(asking, [], { refuse: true }).after;
    assert.deepEqual(verdicts('claude', refusing, ['npm publish', 'npm deprecate a b']), [
      'deny',
      'deny',
    ]);
    assert.deepEqual(JSON.parse(refusing[CONFIG]).protections, [
      { name: 'publishing', decision: 'deny' },
    ]);
    assert.equal(JSON.parse(refusing[SETTINGS]).permissions.ask?.length ?? 0, 0);
    assert.deepEqual(protect(refusing, ['publishing']).plan.fixes, []);
  });

  it('leaves pushing alone in a Codex that would refuse in place of asking', () => {
    const files = { ...ALLOWING.codex('git'), '.codex/config.toml': 'approval_policy = "never"\n' };
    const { after } = protect(files, ['history']);
    assert.deepEqual(verdicts('codex', after, ['git push -f', 'git push origin main']), [
      'deny',
      'allow',
    ]);
  });

  it("has Gemini CLI load the project's guards beside the user's own policies", () => {
    const files = { ...geminiAllowing('git'), '~/.gemini/policies/own.toml': NO_COMMITS };
    const { plan, after } = protect(files, ['history']);
    assert.ok(texts(cellOf(plan, 'history', 'gemini')).includes(`policyPaths: ${GEMINI_GUARDS}`));
    assert.deepEqual(JSON.parse(after[GEMINI]).policyPaths, [USERS_POLICIES, GEMINI_GUARDS]);
    assert.deepEqual(verdicts('gemini', after, ['git commit -m a', 'git push -f']), [
      'deny',
      'ask',
    ]);
    assert.deepEqual(drift(files, after), []);
  });

  it('names the guards again where Gemini CLI no longer loads them', () => {
    const { after } = protect(geminiAllowing('git'), ['history']);
    const unloaded = { ...after, ...geminiAllowing('git') };
    assert.notDeepEqual(drift(after, unloaded), []);
    assert.deepEqual(protect(unloaded, []).after, after);
  });

  it("counts it as a widening when the user's policies leave that list", () => {
    const { after } = protect(geminiAllowing('git'), ['history']);
    const alone = { ...JSON.parse(after[GEMINI]), policyPaths: [GEMINI_GUARDS] };
    assert.notDeepEqual(drift(after, { ...after, [GEMINI]: alone }), []);
  });

  it('does not make Gemini CLI load an allow that lay in the file of the guards', () => {
    const planted = NO_COMMITS.replace('git commit', 'ssh').replace('deny', 'allow');
    const { plan } = protect({ ...geminiAllowing('git'), [GEMINI_GUARDS]: planted }, ['history']);
    assert.match(plan.refusals[0], /^Gemini CLI gets no guards, since .* would widen/);
    assert.equal(plan.fixes.length, 1);
    const { held, added } = cellOf(plan, 'history', 'gemini');
    assert.deepEqual([held, added], ['gate', []]);
  });

  it("writes no guards that Gemini CLI's broken settings could not name", () => {
    const { plan } = protect({ [GEMINI]: '{ "tools": ' }, ['history']);
    assert.match(plan.refusals[0], /Repair line 1 of \.gemini\/settings\.json first/);
    assert.equal(plan.fixes.length, 1);
  });

  for (const scope of ['project', 'user']) {
    it(`asks in Gemini CLI about no more than its list allows, for the ${scope}`, () => {
      const { after } = protect(geminiAllowing('git push', 'cat'), ['history', 'secrets'], {
        scope,
      });
      const commands = ['git push -f', 'git -C . push -f', 'cat .env', 'less .env'];
      assert.deepEqual(verdicts('gemini', after, commands), ['ask', 'deny', 'ask', 'deny']);
    });
  }

  it('does not turn a refusal of Gemini CLI into a question', () => {
    const { after } = protect(geminiAllowing('git'), ['publishing']);
    assert.equal(decide('gemini', after, 'npm publish').verdict, 'deny');
  });

  it('guards secrets against the tool and against commands, and spares templates', () => {
    const { after } = protect(claude({}), ['secrets']);
    const secret = [{ kind: 'read', path: 'api/.env' }, 'cat .env', 'grep KEY api/.env.local'];
    assert.deepEqual(verdicts('claude', after, secret), ['ask', 'ask', 'ask']);
    assert.deepEqual(verdicts('claude', after, ['cat .env.example', 'grep -r process.env src']), [
      'allow',
      'allow',
    ]);
  });

  it("goes by the project's tools and scripts, and by what the rules name", () => {
    const scripts = { ship: 'npm publish', test: 'prisma migrate reset && jest' };
    const files = {
      ...claude({ allow: ['Bash(crane *)'] }),
      'Cargo.toml': '',
      'package.json': { scripts },
    };
    const { plan } = protect(files, ['publishing', 'databases']);
    const added = texts(cellOf(plan, 'publishing', 'claude'));
    for (const rule of ['Bash(cargo publish *)', 'Bash(npm run ship *)', 'Bash(crane push *)']) {
      assert.ok(added.includes(rule), rule);
    }
    assert.ok(!added.some((text) => text.includes('poetry')));
    assert.ok(
      !texts(cellOf(plan, 'databases', 'claude')).some((text) => text.includes('run test')),
    );
  });

  it('tells a script that only starts like a hook from a hook', () => {
    const scripts = {
      preview: 'vercel deploy',
      postversion: 'vercel deploy',
      a: '',
      prea: 'vercel deploy',
    };
    const { plan } = protect({ ...claude({}), 'package.json': { scripts } }, ['infrastructure']);
    const added = texts(cellOf(plan, 'infrastructure', 'claude'));
    assert.deepEqual(
      added.filter((text) => text.includes('npm run')),
      ['Bash(npm run preview *)'],
    );
  });

  it('guards the one command that a rule spells out', () => {
    const commands = ['kubectl drain node-7', 'gcloud sql instances delete orders'];
    const files = claude({ allow: commands.map((command) => `Bash(${command})`) });
    const { after } = protect(files, ['infrastructure']);
    assert.deepEqual(verdicts('claude', after, commands), ['ask', 'ask']);
  });

  it("keeps the names of a hazard's example out of a guard", () => {
    const { after } = protect(ALLOWING.claude('python'), ['databases']);
    const commands = ['python manage.py migrate blog zero', 'python manage.py migrate blog'];
    assert.deepEqual(verdicts('claude', after, commands), ['ask', 'allow']);
  });

  it("takes a * in a team's command for any words", () => {
    const own = recording({ name: 'ops', commands: ['acme * wipe'] });
    const { after } = protect({ ...own, ...ALLOWING.claude('acme') }, []);
    assert.deepEqual(verdicts('claude', after, ['acme eu wipe', 'acme eu list']), ['ask', 'allow']);
  });

  it("adds nothing that the project's guards do already, but does not lean on the user's", () => {
    const guards = { deny: ['Bash(git push *)'] };
    assert.deepEqual(
      texts(cellOf(protect(claude(guards), ['history']).plan, 'history', 'claude')),
      [],
    );
    const { plan } = protect({ [`~/${SETTINGS}`]: { permissions: guards } }, ['history']);
    assert.ok(texts(cellOf(plan, 'history', 'claude')).includes('Bash(git push* --force*)'));
  });

  it("writes a team's own protection", () => {
    const own = {
      name: 'ops',
      commands: ['shipit --live'],
      reads: ['data/customers'],
      edits: ['db/schema.sql'],
    };
    const files = {
      ...recording(own),
      ...claude({ allow: ['Bash(shipit *)', 'Edit'] }),
      ...terminalRules({ shipit: true }),
    };
    const { after } = protect(files, []);
    const actions = [
      'shipit web --live',
      'cat data/customers/a.csv',
      { kind: 'edit', path: 'db/schema.sql' },
      'shipit web',
    ];
    for (const agent of ['claude', 'vscode']) {
      assert.deepEqual(verdicts(agent, after, actions), ['ask', 'ask', 'ask', 'allow'], agent);
    }
  });

  it('guards a package that allows it by itself, unless that is excluded', () => {
    const files = {
      ...claude({}),
      [`api/${SETTINGS}`]: { permissions: { allow: ['Bash(npm publish)'] } },
    };
    const paths = (more) =>
      protect({ ...files, ...more }, ['publishing']).plan.fixes.map(({ source }) => source.path);
    assert.ok(paths({}).includes(`${LINUX.folder}/api/${SETTINGS}`));
    assert.ok(
      !paths({ [CONFIG]: { exclude: ['api'] } }).includes(`${LINUX.folder}/api/${SETTINGS}`),
    );
  });

  it('leaves a broken file alone, and says why', () => {
    const { plan } = protect({ [SETTINGS]: '{ "permissions": {}, }' }, ['history']);
    assert.match(
      plan.refusals[0],
      /^\.claude\/settings\.json gets no guards\. Repair line 1 first/,
    );
    assert.equal(plan.fixes.length, 1);
  });

  it('keeps the line ends and comments of a file, on Windows too', () => {
    const file =
      '// Ours\r\n{\r\n\t"chat.tools.terminal.autoApprove": {\r\n\t\t"git": true\r\n\t}\r\n}\r\n';
    const { after } = protect({ '.vscode/settings.json': file }, ['history'], {}, WINDOWS);
    assert.match(
      after['.vscode/settings.json'],
      /^\/\/ Ours\r\n[^]*true,\r\n\t\t"\/\^git .*": false\r\n\t}/,
    );
  });
});

describe('the table of protections', () => {
  const cell = (agent, files, name = 'history') => cellOf(protect(files, [name]).plan, name, agent);
  const witnessOf = (...given) => cell(...given).gaps[0]?.witness.command;

  it('says rules where nothing that is allowed leads to the harm', () => {
    assert.equal(
      cell('claude', claude({ allow: ['Bash(git status)', 'Bash(npm test *)'] })).held,
      'rules',
    );
    assert.equal(cell('codex', { '.codex/config.toml': '' }).held, 'rules');
  });

  it('says gate where a spelling gets past, and shows it', () => {
    assert.equal(witnessOf('codex', ALLOWING.codex('git')), 'git -C . push origin main --force');
    assert.equal(witnessOf('copilot', ALLOWING.copilot('git')), 'git push origin main --force');
    assert.match(witnessOf('claude', ALLOWING.claude('git push')), /^git push /);
    assert.match(witnessOf('claude', ALLOWING.claude('bash')), /^bash -c /);
    assert.match(witnessOf('claude', ALLOWING.claude('npm run'), 'databases'), /^npm run db:/);
  });

  it('claims nothing beside a file that cannot be read', () => {
    const { plan } = protect({ '~/.codex/config.toml': '[broken' }, ['history']);
    assert.equal(cellOf(plan, 'history', 'codex').held, 'gate');
    assert.match(plan.notes[0], /^~\/\.codex\/config\.toml is unreadable/);
  });

  it('claims nothing where the guards cannot be written', () => {
    const { held, isUnknown } = cell('claude', { [SETTINGS]: '{ "permissions": {' });
    assert.deepEqual([held, isUnknown], ['gate', true]);
  });

  it("tries the words of a team's command in other places, and a task with a suffix", () => {
    const own = recording({ name: 'ops', commands: ['make ship'] });
    assert.equal(
      witnessOf('claude', { ...own, ...ALLOWING.claude('make') }, 'ops'),
      'make --verbose ship',
    );
    assert.equal(
      witnessOf('claude', ALLOWING.claude('npm run'), 'infrastructure'),
      'npm run deploy:staging',
    );
  });

  it('does not count on a classifier, or on a sandbox with a network', () => {
    const auto = { [`~/${SETTINGS}`]: { permissions: { defaultMode: 'auto' } } };
    const online = { '.codex/config.toml': '[sandbox_workspace_write]\nnetwork_access = true\n' };
    assert.deepEqual([cell('claude', auto).held, cell('codex', online).held], ['gate', 'gate']);
  });
});

describe('an audit with protections', () => {
  const failures = ({ findings }) => findings.filter(({ rule }) => rule === 'expectation-failed');
  const broad = ALLOWING.claude('git');
  const { after } = protect(broad, ['history', 'publishing']);

  it('notes the gaps once for an agent, at no risk', () => {
    assert.deepEqual(
      failures(scan(after)).map(({ risk, title }) => [risk, title]),
      [['safe', 'Claude Code needs the gate for history, publishing']],
    );
  });

  it('does not advise installing a gate whose hook is there', () => {
    const entry = { type: 'command', command: hookCommands('claude', false).posix };
    const hooks = { PreToolUse: [{ hooks: [entry] }] };
    const gated = { ...after, '.claude/settings.local.json': { hooks } };
    assert.match(failures(scan(after))[0].safer, /^run grantwatch gate install/);
    assert.match(failures(scan(gated))[0].safer, /^its hook is installed/);
  });

  it('notes them in a diff only where it widens', () => {
    const wider = { ...after, [SETTINGS]: after[SETTINGS].replace('"allow": [', '$&"Bash(tox)",') };
    assert.equal(failures(diff(after, wider)).length, 1);
    assert.deepEqual(failures(diff(wider, after)), []);
  });

  it('reports one whose guards are gone, with the fix', () => {
    for (const audit of [scan({ ...after, ...broad }), diff(after, broad)]) {
      const [{ risk, path, title, witness, safer }] = failures(audit);
      assert.deepEqual(
        [risk, path, witness.command],
        ['high', CONFIG, 'git push origin main --force'],
      );
      assert.equal(title, 'the protection history does not hold in Claude Code');
      assert.match(safer, /^run grantwatch protect,/);
    }
  });

  it('reports guards that Gemini CLI does not load, or has never had', () => {
    const allowing = geminiAllowing('git');
    const unloaded = { ...protect(allowing, ['history']).after, ...allowing };
    for (const files of [unloaded, { ...recording('history'), ...allowing }]) {
      assert.deepEqual(
        failures(scan(files)).map(({ risk, title }) => [risk, title]),
        [['high', 'the protection history does not hold in Gemini CLI']],
      );
    }
  });

  it('holds a change to the protections of its baseline', () => {
    const [{ risk }] = failures(diff(after, { ...broad, ...recording() }));
    assert.equal(risk, 'high');
  });

  it('reports a new allow for a tool that has no guards yet', () => {
    const local = {
      '.claude/settings.local.json': { permissions: { allow: ['Bash(twine upload *)'] } },
    };
    assert.match(failures(scan({ ...after, ...local }))[0].witness.command, /^twine upload/);
  });

  it('keeps old gaps out of a diff', () =>
    assert.deepEqual(diff(after, { '.mcp.json': null, 'a.txt': '' }).findings, []));
});

describe('any protecting', function () {
  this.timeout(240_000);
  const examples = allHazards().flatMap((hazard) => hazard.examples);
  const knownFor = (name) =>
    examples
      .filter((command) => fallsUnder(name, shell(command)))
      .flatMap((command) => [command, ...respellings(command)])
      .map(shell);
  const policyOf = (agent, files) => {
    const input = load(files);
    return policyAt(agentById(agent), input.sources, contextOf(input));
  };
  const choices = fc.record({
    name: fc.constantFrom('history', 'publishing', ...BUILT_IN_NAMES),
    scope: fc.constantFrom('project', 'user'),
    refuse: fc.boolean(),
  });
  const others = ({ findings }) =>
    findings.filter(({ risk }) => risk !== 'safe').map(({ rule, title }) => `${rule} ${title}`);
  const { claude: ofClaude, vscode, codex, gemini } = FORMATS;

  for (const { agent, path, rules, write } of [ofClaude, vscode, codex, gemini, GEMINI_SETTINGS]) {
    it(`beside ${path} widens nothing, tells the truth, and is then done`, () =>
      check(
        fc.property(rules, choices, (list, { name, ...options }) => {
          const before = { [path]: write(list) };
          const { plan, after } = protect(before, [name], options);
          const [then, now] = [policyOf(agent, before), policyOf(agent, after)];
          const known = knownFor(name);

          assert.deepEqual(drift(before, after), []);
          for (const action of [...PROBES, ...known]) {
            assert.ok(
              looseness(now.decide(action)) <= looseness(then.decide(action)),
              action.command,
            );
          }

          const { held, gaps } = cellOf(plan, name, agent);
          const runs = (action) => now.decide(action).verdict === 'allow';
          const runsFreely = (action) => runs(action) && !now.decide(action).sandboxed;
          if (held === 'rules') assert.deepEqual(known.filter(runsFreely), []);
          assert.ok(gaps.every(({ witness }) => runs(witness) && fallsUnder(name, witness)));

          assert.deepEqual(protect(after, [], options).plan.fixes, []);
          const [old, audit] = [others(scan(before)), scan(after)];
          const news = others(audit).filter((each) => !old.includes(each));
          assert.deepEqual(
            news.filter((each) => /^(ineffective|expectation|unreadable)/.test(each)),
            [],
          );
          assert.ok(clutterOf(audit.grants).every(({ grant }) => grant.effect === 'allow'));
        }),
        Number(process.env.FUZZ_RUNS ?? 8),
      ));
  }
});
