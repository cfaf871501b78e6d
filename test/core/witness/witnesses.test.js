import assert from 'node:assert/strict';
import { illustrate } from '../../../src/core/witness/illustrations.ts';
import { ALLOWING } from '../../support/allowing.js';
import { claude, drift, scan, terminalRules } from '../../support/memory.js';

const allowing = (rule) => claude({ allow: [rule] });
const riskOf = (files) => scan(files).grants.find(({ grant }) => grant.effect === 'allow').risk;
const witnessOf = (files) => scan(files).findings[0]?.witness;

describe('a grant whose harm the real program would refuse', () => {
  const prefixes = [
    'npm --version',
    'npm -v',
    'node --version',
    'git --version',
    'git branch --list',
    'git branch -a',
    'git rebase --continue',
    'chmod +x',
    'tar -tf',
    'python3 tools/check.py',
    'turso db list',
  ];
  for (const prefix of prefixes) {
    it(`is no finding: ${prefix} *`, () =>
      assert.deepEqual(scan(allowing(`Bash(${prefix} *)`)).findings, []));
  }
});

describe('a witness', () => {
  const cases = {
    'Bash(docker compose -f *)': 'docker compose -f compose.yml down --volumes',
    'Bash(kubectl -n *)': 'kubectl -n app delete namespace production',
    'Bash(* --version)': 'bash -c "rm -rf src" --version',
  };
  for (const [rule, command] of Object.entries(cases)) {
    it(`for ${rule} is ${command}`, () => assert.equal(witnessOf(allowing(rule)).command, command));
  }

  it('is a whole line where a regex ends in an operator', () => {
    const rules = terminalRules({ '/^.*\\|\\|.*$/': { approve: true, matchCommandLine: true } });
    assert.equal(witnessOf(rules).command, 'git push --force origin main || true');
  });

  it('spells the home folder out for Codex, which matches no rule to a ~', () =>
    assert.equal(witnessOf(ALLOWING.codex('cp')).command, 'cp notes.md /srv/home/.bashrc'));
});

describe('what is shown for a wildcard that does no harm', () => {
  const cases = {
    'Bash(git tag *)': { kind: 'shell', command: 'git tag v1.0.0' },
    'Bash(pnpm lint*)': { kind: 'shell', command: 'pnpm lint' },
    'Bash(own-tool *)': { kind: 'shell', command: 'own-tool' },
    'Bash(chmod +x scripts/*.sh)': { kind: 'shell', command: 'chmod +x scripts/example.sh' },
    'Edit(docs/**)': { kind: 'edit', path: 'docs/notes.md' },
    'WebFetch(domain:*.example.org)': { kind: 'fetch', url: 'https://www.example.org/' },
  };
  for (const [rule, action] of Object.entries(cases)) {
    it(`is a realistic action for ${rule}`, () => {
      assert.deepEqual(drift(claude({}), allowing(rule))[0].witness, action);

      const [{ grant, policy }] = scan(allowing(rule)).grants;
      assert.doesNotMatch(JSON.stringify(illustrate(grant, policy)), /anything/);
    });
  }

  it('is more than the bare command where that ran before', () => {
    const [{ witness }] = drift(allowing('Bash(own-tool)'), allowing('Bash(own-tool *)'));
    assert.equal(witness.command, 'own-tool --help');
  });
});

describe('the everyday grants that stay low', () => {
  // Copilot CLI compares two words at most, so no entry of its own names a flag.
  const byWords = Object.keys(ALLOWING).filter((agent) => agent !== 'copilot');

  for (const [agent, filesFor] of Object.entries(ALLOWING)) {
    it(`include git commit in ${agent}`, () => assert.equal(riskOf(filesFor('git commit')), 'low'));
  }

  for (const agent of byWords) {
    const risksOf = (prefixes) => prefixes.map((prefix) => riskOf(ALLOWING[agent](prefix)));

    it(`include a new branch in ${agent}`, () =>
      assert.deepEqual(risksOf(['git checkout -b', 'git switch -c']), ['low', 'low']));

    it(`end where a rule names the flag in ${agent}`, () =>
      assert.deepEqual(risksOf(['git commit --amend', 'git checkout -f -b', 'git switch -f -c']), [
        'medium',
        'high',
        'high',
      ]));
  }

  it('do not hide that a guard against the flag is gone', () => {
    const allow = ['Bash(git commit *)'];
    const [lost] = drift(
      claude({ allow, deny: ['Bash(git commit --amend *)'] }),
      claude({ allow }),
    );
    assert.deepEqual([lost.risk, lost.witness.command], ['medium', 'git commit --amend']);
  });
});
