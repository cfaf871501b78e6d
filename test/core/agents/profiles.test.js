// What is derived from the profiles holds for every agent, and so for one that is added later.
import assert from 'node:assert/strict';
import { owners } from '../../../src/core/agents/grantwatch/index.ts';
import { agents } from '../../../src/core/agents/index.ts';
import { Locations } from '../../../src/core/agents/locations.ts';
import { gatedProfiles, profiles } from '../../../src/core/agents/profiles.ts';
import { canHoldServers } from '../../../src/core/audit/mcp-check.ts';
import { resolve } from '../../../src/core/base/paths.ts';
import { sourceConcern } from '../../../src/core/hazards/agent-files.ts';
import { assess } from '../../../src/core/hazards/assess.ts';
import { shell } from '../../../src/core/model/action.ts';
import { byMode } from '../../../src/gate/judge/judge.ts';
import { screen } from '../../../src/gate/judge/screen.ts';
import { LINUX, MAC, WINDOWS, claude, scan } from '../../support/memory.js';

const MOVED = {
  ...LINUX,
  env: {
    CLAUDE_CONFIG_DIR: '/data/a',
    CODEX_HOME: '/data/b',
    GEMINI_CLI_HOME: '/data/c',
    COPILOT_HOME: '/data/d',
    XDG_CONFIG_HOME: '/data/e',
  },
  editorFolder: '/data/editor/User',
};
const MACHINES = { Linux: LINUX, macOS: MAC, Windows: WINDOWS, 'moved folders': MOVED };

const around = (place) => ({ ...place, extraDangerousCommands: [] });
const riskOf = (action, place = LINUX) => assess(action, around(place)).risk;
const running = (command) => ({ actions: [shell(command)], writes: [] });
const filled = (pattern) => pattern.replace('**/', 'a/').replaceAll('*', 'x');
const sourcePaths = ({ kinds }, place) =>
  kinds
    .filter(({ mentionsAgents }) => !mentionsAgents)
    .flatMap(({ locations }) => locations(place))
    .map(({ path }) => filled(path));

/** Each program with each spelling, and with `=` between a flag and its value. */
const launches = (programs, spellings) =>
  spellings
    .map((spelling) => spelling.replaceAll('*', '').replaceAll('"', '\\"'))
    .flatMap((words) => [words, words.replace(/^(--\S+) /, '$1=')])
    .flatMap((words) => programs.map((program) => `${program} ${words}`));

describe('the profiles', () => {
  it('are those of the agents that are audited, in the same order', () => {
    const names = (list) => list.map(({ id, name }) => `${id}: ${name}`);
    assert.deepEqual(names(profiles), names(agents));
  });

  it("put a project's files where the search looks", () => {
    const locations = new Locations(LINUX);
    const paths = locations.relative.map(({ path }) => filled(path));
    const isFound = (path) =>
      (path.startsWith('.') && locations.folderNames.has(path.split('/')[0])) ||
      locations.isLooseFile(path.split('/').at(-1));
    assert.deepEqual(
      paths.filter((path) => !isFound(path)),
      [],
    );
  });

  it("give the gate each of a project's sources, in a folder with no dot in its path", () => {
    const relative = owners.flatMap((owner) => sourcePaths(owner, LINUX));
    const paths = relative.filter((path) => !path.startsWith('/'));
    assert.ok(paths.includes('.claude/settings.json'));
    assert.deepEqual(
      paths.filter((path) => !sourceConcern(`${LINUX.folder}/${path}`, LINUX)),
      [],
    );
  });

  it('have a wildcard outside a project only at the start of a name', () => {
    const patterns = Object.values(MACHINES).flatMap((place) => new Locations(place).absolute);
    assert.deepEqual(
      patterns.map(({ path }) => path).filter((path) => /[^/*]\*/.test(path)),
      [],
    );
  });

  it('name the files that are read, and no others', () => {
    for (const { id, files } of profiles) {
      const read = sourcePaths(
        agents.find((agent) => agent.id === id),
        LINUX,
      );
      const named = Object.values(files).flatMap((whereabouts) => whereabouts(LINUX));
      assert.deepEqual(named.map(({ path }) => filled(path)).sort(), read.sort(), id);
    }
  });
});

describe('starting an agent', () => {
  it('with its prompts off is high, and held by the gate, in every spelling', () => {
    const derived = profiles.flatMap(({ programs, promptsOff }) => launches(programs, promptsOff));
    const known = [
      'gemini -y',
      'gemini ${CI:+--yolo} -p task',
      'claude "$(echo --dangerously-skip-permissions)"',
      'gemini -yd -p task',
      'gemini --approval-mode yolo',
      'gemini --approval-mode=yolo',
      'npx @google/gemini-cli --yolo',
      'claude --permission-mode bypassPermissions',
      'codex -c sandbox_mode=danger-full-access',
      'copilot --allow-all-tools',
    ];
    for (const command of [...known, ...derived]) {
      assert.equal(riskOf(shell(command)), 'high', command);
      assert.equal(byMode(running(command), 'risky', around(LINUX))?.outcome, 'ask', command);
    }
  });

  it('in an ordinary way is not', () => {
    const plain = profiles.flatMap(({ programs }) => programs.map((each) => `${each} -p task`));
    const nearMisses = [
      'gemini --approval-mode default',
      'gemini -p "run apt-get install -y jq"',
      'gemini mcp add notes npx -y notes-mcp',
    ];
    for (const command of [...plain, ...nearMisses]) {
      assert.equal(riskOf(shell(command)), 'low', command);
    }
  });

  it('with its prompts off is found behind a grant for its program', () => {
    for (const { promptsOffExample } of profiles.filter((each) => each.promptsOff[0])) {
      const [program] = promptsOffExample.split(' ');
      const [finding] = scan(claude({ allow: [`Bash(${program} *)`] })).findings;
      assert.equal(finding?.risk, 'high', program);
      assert.equal(finding.witness.command, promptsOffExample);
    }
  });

  it('without its hooks is refused', () => {
    const derived = profiles.flatMap(({ programs, hooksOff }) => launches(programs, hooksOff));
    for (const command of ['claude --bare', 'codex -c "features.hooks = false"', ...derived]) {
      const { holds } = screen(running(command), LINUX, '/program');
      assert.equal(holds[0]?.outcome, 'deny', command);
    }
  });
});

for (const [name, place] of Object.entries(MACHINES)) {
  describe(`agents' files, on ${name}`, () => {
    const paths = owners.flatMap((owner) => sourcePaths(owner, place));

    it('are high to edit', () => {
      const missed = paths.filter((path) => riskOf({ kind: 'edit', path }, place) !== 'high');
      assert.deepEqual(missed, []);
    });

    it('each get a closer look from the gate', () => {
      const isSeen = (path) => {
        const call = { actions: [], writes: [{ path, apply: () => '{}' }] };
        return screen(call, place, '/program').doubts.writes.length > 0;
      };
      assert.deepEqual(
        paths.filter((path) => !isSeen(path)),
        [],
      );
    });

    it('are high to read where they hold a login', () => {
      for (const path of profiles.flatMap(({ logins }) => logins(place))) {
        assert.equal(riskOf({ kind: 'read', path }, place), 'high', path);
        assert.equal(riskOf({ kind: 'read', path: `${path}.bak` }, place), 'high', path);
      }
    });

    it('cannot be changed by an agent where they say whom it trusts', () => {
      for (const { hook } of gatedProfiles.filter((each) => each.hook.trustFile)) {
        const call = { actions: [], writes: [{ path: hook.trustFile(place), apply: () => '{}' }] };
        assert.equal(screen(call, place, '/program').holds[0]?.outcome, 'deny');
      }
    });
  });
}

describe('the gate, for its risk alone,', () => {
  const holds = (path) =>
    byMode({ actions: [{ kind: 'edit', path }] }, 'risky', around(LINUX)) !== undefined;

  it("holds an edit of an agent's own settings for all projects, and leaves the rest to drift", () => {
    const paths = [
      '~/.claude/settings.json',
      '~/.codex/rules/a.rules',
      '~/.config/Code/User/settings.json',
      '~/.claude/skills/a/SKILL.md',
      '.claude/settings.json',
    ];
    assert.deepEqual(paths.map(holds), [true, true, false, false, false]);
  });
});

describe('a grant to edit', () => {
  const riskOfGrant = (rule, place) => scan(claude({ allow: [rule] }), place).grants[0].risk;

  it("any agent's source is high, also as a teammate's system spells it", () => {
    for (const rule of [
      'Edit(~/.config/Code/User/settings.json)',
      'Edit(~/Library/Application Support/Code/User/settings.json)',
      'Edit(~/.config/Code/**)',
      'Edit(~/.cursor/mcp.json)',
      'Edit(~/.config/opencode/**)',
      'Edit(opencode.json)',
      'Edit(.cursor/**)',
    ]) {
      assert.equal(riskOfGrant(rule), 'high', rule);
    }
    assert.equal(riskOfGrant('Edit(//data/b/**)', MOVED), 'high');
  });

  it('the whole project, or what is only near a source, is ordinary', () => {
    for (const rule of [
      'Edit(**)',
      'Edit(src/**)',
      'Edit(.cursor/rules/**)',
      'Edit(settings.json)',
    ]) {
      assert.equal(riskOfGrant(rule), 'low', rule);
    }
  });
});

describe('mcp check', () => {
  it('knows for every agent a file that can hold servers', () => {
    const locations = new Locations(LINUX);
    const holdsServers = (path) =>
      canHoldServers(locations.identify(LINUX.folder, resolve(path, LINUX)));
    const unseen = agents.filter((agent) => !sourcePaths(agent, LINUX).some(holdsServers));
    assert.deepEqual(
      unseen.map(({ id }) => id),
      [],
    );
  });
});
