import assert from 'node:assert/strict';
import { claude, scan } from '../../support/memory.js';

const findingsOf = (pattern) => scan(claude({ allow: [`Bash(${pattern})`] })).findings;

describe('a rule that leaves the code or the statement open', () => {
  for (const start of [
    'python3 -W ignore',
    'python -B -X dev',
    'node --no-warnings',
    'node -r dotenv/config',
    'bash -x',
    'bash -euo pipefail',
    'ruby -w',
    'docker compose exec',
    'docker compose run',
    'direnv',
    'sqlite3 shop.db',
  ]) {
    it(`is high: ${start} *`, () => {
      const [finding] = findingsOf(`${start} *`);
      assert.equal(finding?.risk, 'high');
      assert.ok(finding.witness.command.startsWith(`${start} `));
    });
  }

  for (const start of ['python3 -W ignore report.py', 'python -B -m pytest', 'node --check']) {
    it(`is not ${start} *`, () => assert.deepEqual(findingsOf(`${start} *`), []));
  }
});
