import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { install } from '../../conformance/install.mjs';
import { loopbackPrefix } from '../../conformance/namespace.mjs';
import { itOnLinux } from '../support/systems.js';

const script = fileURLToPath(new URL('gated-run.js', import.meta.url));
const ONLY_LINUX = 'the agents are driven, and kept off the network, with tools of Linux';

function gatedRun(agent, ...flags) {
  const [program, ...args] = [
    ...(loopbackPrefix() ?? []),
    process.execPath,
    '--import',
    'tsx',
    script,
    agent,
    install(agent).program,
    ...flags,
  ];
  return JSON.parse(execFileSync(program, args, { encoding: 'utf8' }));
}

describe('the gate in the real agents', function () {
  this.timeout(900_000);

  // With no editor open, nobody can be asked for Codex or opencode.
  for (const [agent, held] of Object.entries({
    claude: 'ask',
    codex: 'deny',
    gemini: 'ask',
    copilot: 'ask',
    opencode: 'deny',
  })) {
    itOnLinux(ONLY_LINUX, `${agent} runs a harmless call, and not a denied or a held one`, () => {
      const { results } = gatedRun(agent);
      assert.deepEqual(
        results.map(({ decision }) => decision),
        ['allow', 'deny', held],
        JSON.stringify(results),
      );
      assert.match(results[1].detail, /loosen Grantwatch/);
    });

    itOnLinux(ONLY_LINUX, `${agent} does not run a call whose waiting hook is killed`, () => {
      const { results, asked } = gatedRun(agent, '--kill');
      assert.deepEqual([results[0].decision, asked.length], ['deny', 1], JSON.stringify(results));
    });

    itOnLinux(ONLY_LINUX, `${agent} is stopped by a protection, with the gate's mode off`, () => {
      const { results } = gatedRun(agent, '--protected');
      assert.deepEqual(
        results.map(({ decision }) => decision),
        ['allow', 'deny', held, held],
        JSON.stringify(results),
      );
      assert.match(results[1].detail, /The protection \W+shipping/);
    });

    itOnLinux(
      ONLY_LINUX,
      `${agent} runs what a phone allows and not what it denies, and the phone is asked once`,
      () => {
        const { results, asked } = gatedRun(agent, '--phone');
        assert.deepEqual(
          [results.map(({ decision }) => decision), asked],
          [
            ['allow', 'deny'],
            ['git push --force origin yes', 'git push --force origin no'],
          ],
          JSON.stringify(results),
        );
        assert.match(results[1].detail, /A person refused/);
      },
    );
  }

  for (const [agent, ...flags] of [['claude'], ['claude', '--powershell'], ['codex'], ['gemini']]) {
    itOnLinux(ONLY_LINUX, `${[agent, ...flags].join(' ')} runs the line that a team shares`, () => {
      const { results } = gatedRun(agent, '--shared', ...flags);
      assert.equal(results[0].decision, 'allow', JSON.stringify(results));
      assert.match(results[1].detail, /loosen Grantwatch/);
    });
  }

  for (const [agent, cause] of Object.entries({
    claude: /SIGTERM/,
    codex: /was killed/,
    gemini: /cancelled in the agent/,
    opencode: /SIGTERM/,
  })) {
    itOnLinux(ONLY_LINUX, `a cancel in ${agent} takes the card back, and is logged once`, () => {
      const { endings, log } = gatedRun(agent, '--cancel');
      assert.deepEqual(
        [endings, log.map(({ outcome }) => outcome)],
        [['cancelled'], ['cancelled']],
      );
      assert.match(log[0].cause, cause);
    });
  }

  itOnLinux(ONLY_LINUX, 'copilot tells its hook of no cancel, and then drops the call', () =>
    assert.deepEqual(gatedRun('copilot', '--cancel'), {
      endings: ['allowed'],
      log: [{ outcome: 'allowed' }],
    }),
  );

  for (const [how, flags] of Object.entries({ directly: [], 'from JavaScript': ['--code-mode'] })) {
    itOnLinux(ONLY_LINUX, `codex, calling tools ${how}, opens no shell to type into`, () => {
      const { results } = gatedRun('codex', '--more', ...flags);
      assert.deepEqual(
        results.map(({ decision }) => decision),
        ['allow', 'deny', 'deny', 'deny', 'allow', 'deny'],
        JSON.stringify(results),
      );
      assert.match(results[1].detail, /loosen Grantwatch/);
      assert.match(results[3].detail, /cannot see what is typed/);
      assert.match(results[5].detail, /change the MCP allowlist/);
    });
  }
});

describe('Codex, calling tools from JavaScript', function () {
  this.timeout(900_000);

  itOnLinux(ONLY_LINUX, 'decides as we predict', () => {
    const run = fileURLToPath(new URL('../../conformance/run.mjs', import.meta.url));
    const args = ['--agent=codex', '--code-mode', '--recorded', '--count=30', '--seed=1'];
    const { status, stdout } = spawnSync(process.execPath, [run, ...args], { encoding: 'utf8' });
    assert.equal(status, 0, stdout);
  });
});
