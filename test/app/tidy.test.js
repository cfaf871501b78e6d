import assert from 'node:assert/strict';
import { planTidy } from '../../src/app/tidy.ts';
import { agents } from '../../src/core/agents/index.ts';
import { claude, scan, terminalRules } from '../support/memory.js';
import { FORMATS } from '../support/policies.js';
import { Scratch } from '../support/scratch.js';

const allowing = (...prefixes) => prefixes.map((text) => ({ effect: 'allow', text }));
const inFormat = ({ path, write }, ...prefixes) => ({ [path]: write(allowing(...prefixes)) });

const listedIn =
  (path, key, spell = String) =>
  (program, sub) => ({ [path]: { [key]: [program, `${program} ${sub}`].map(spell) } });

/** Cline has no list, and a regex, which is all that Zed has, is never taken to be covered. */
const NOTHING_TO_COVER = ['cline', 'zed'];

/** For each agent, a file that allows all of `program`, and one of its subcommands once more. */
const COVERED = {
  claude: (program, sub) => claude({ allow: [`Bash(${program} *)`, `Bash(${program} ${sub})`] }),
  codex: (program, sub) => inFormat(FORMATS.codex, program, `${program} ${sub}`),
  gemini: (program, sub) => inFormat(FORMATS.gemini, program, `${program} ${sub}`),
  vscode: (program, sub) => terminalRules({ [program]: true, [`${program} ${sub}`]: true }),
  copilot: (program, sub) => ({
    '~/.copilot/permissions-config.json': {
      locations: {
        '{project}': {
          tool_approvals: [
            { kind: 'commands', commandIdentifiers: [`${program}:*`, `${program} ${sub}`] },
          ],
        },
      },
    },
  }),
  cursor: listedIn('.cursor/permissions.json', 'terminalAllowlist'),
  roo: listedIn('.vscode/settings.json', 'roo-cline.allowedCommands'),
  kilo: listedIn('.vscode/settings.json', 'kilo-code.allowedCommands'),
  windsurf: listedIn('.vscode/settings.json', 'windsurf.cascadeCommandsAllowList'),
  kiro: listedIn('.vscode/settings.json', 'kiroAgent.trustedCommands', (text) => `${text} *`),
  amp: listedIn('.amp/settings.json', 'amp.commands.allowlist'),
  qwen: listedIn('.qwen/settings.json', 'permissions.allow', (text) => `Bash(${text})`),
  devin: listedIn('.devin/config.json', 'permissions.allow', (text) => `Exec(${text})`),
  opencode: (program, sub) => ({
    'opencode.json': {
      permission: {
        bash: { '*': 'ask', [`${program} *`]: 'allow', [`${program} ${sub}`]: 'allow' },
      },
    },
  }),
};

const textsOf = (rules) => rules.map(({ grant }) => grant.text);

function planFor(files) {
  const { remove, spare } = planTidy(scan(files).grants);
  return { remove: textsOf(remove), spare: textsOf(spare) };
}

describe('the plan to tidy', () => {
  const withCommands = agents.filter(({ actions }) => actions.includes('shell'));
  for (const { id, name } of withCommands.filter(({ id }) => !NOTHING_TO_COVER.includes(id))) {
    it(`spares a harmless rule of ${name} under a dangerous one`, () => {
      const { remove, spare } = planFor(COVERED[id]('npm', 'test'));
      assert.deepEqual(remove, []);
      assert.equal(spare.length, 1);
      assert.match(spare[0], /npm\W+test/);
    });

    it(`removes a dangerous rule of ${name} under a wider one`, () => {
      const { remove, spare } = planFor(COVERED[id]('npm', 'publish'));
      assert.deepEqual(spare, []);
      assert.equal(remove.length, 1);
      assert.match(remove[0], /npm\W+publish/);
    });
  }

  it('removes a harmless rule under a harmless one', () => {
    assert.deepEqual(planFor(COVERED.claude('make', 'test')), {
      remove: ['Bash(make test)'],
      spare: [],
    });
  });

  it('spares a rule whose cover goes too, and leaves only a dangerous one', () => {
    const allow = ['Bash(git stash *)', 'Bash(git stash list)', 'Bash(git *)'];
    assert.deepEqual(planFor(claude({ allow })), {
      remove: ['Bash(git stash *)'],
      spare: ['Bash(git stash list)'],
    });
  });

  it('spares a rule whose dangerous cover is in an excluded file', () => {
    const plan = planFor({
      ...claude({ allow: ['Bash(npm *)'] }),
      '.claude/settings.local.json': { permissions: { allow: ['Bash(npm test)'] } },
      '.grantwatch/config.json': { exclude: ['.claude/settings.json'] },
    });
    assert.deepEqual(plan, { remove: [], spare: ['Bash(npm test)'] });
  });

  it('is what tidy --yes carries out, saying what stays and why', () => {
    const kept = ['Bash(npm *)', 'Bash(npm test)'];
    const scratch = new Scratch(claude({ allow: [...kept, 'Bash(done)'] }));
    assert.match(
      scratch.run(['tidy']).stdout,
      /Bash\(npm test\) {2}\(stays: covered by Bash\(npm \*\), which is the one to revoke\)/,
    );

    const { rules, spared, removed } = scratch.json('tidy', '--yes');
    assert.deepEqual([rules[0].text, spared[0].text, removed], ['Bash(done)', kept[1], true]);
    assert.deepEqual(JSON.parse(scratch.read('.claude/settings.json')).permissions.allow, kept);
  });
});
