import assert from 'node:assert/strict';
import { snapshotOf } from '../../../src/core/drift/snapshot.ts';
import { claude, mcp, scan } from '../../support/memory.js';

const inRule = (command) => claude({ allow: [`Bash(${command})`] });
const inEnv = (env) => mcp({ db: { command: 'db-server', env } });
const inArgs = (...args) => mcp({ db: { command: 'db-server', args } });
const isReported = (files) => scan(files).findings.some(({ rule }) => rule === 'secret-in-config');

describe('a stand-in for a credential', () => {
  for (const [hidden, files] of [
    ['test', inRule('export MAIL_API_KEY="test"')],
    ['test-webhook-secret', inRule('WEBHOOK_SECRET=test-webhook-secret:*')],
    ['TestSecret', inRule('JWT_SECRET="TestSecretKeyForJUnitOf256Bits" ./gradlew test:*')],
    ['stickiness', inRule('Key=stickiness.enabled,Value=true ')],
    ['stickiness', inRule('Key=stickiness.lb_cookie.duration_seconds,Value=604800')],
    [':postgres@', inRule('psql postgres://postgres:postgres@localhost:5432/app')],
    [':postgres@', inEnv({ DB_URL: 'postgresql://postgres:postgres@localhost/app_dev' })],
    ['fake-api-key', inEnv({ API_KEY: 'fake-api-key' })],
    ['test-token', inArgs('--token', 'test-token')],
    ['test-token', inArgs('--token=test-token')],
  ]) {
    it(`is hidden, but not reported: ${JSON.stringify(Object.values(files))}`, () => {
      assert.equal(isReported(files), false);
      const { sources, grants } = scan(files);
      const shown = JSON.stringify([grants.map(({ grant }) => grant.text), snapshotOf(sources[0])]);
      assert.ok(shown.includes('•••') && !shown.includes(hidden), shown);
    });
  }

  for (const files of [
    inRule('A_TOKEN=test B_TOKEN=made-up-91 run'),
    inRule('PAY_SECRET_KEY=test_key_7QZbx4WmdR2kTn run'),
    inRule('PASSWORD=TestPassword123 run'),
    inRule('PASSWORD=test-horse-battery run'),
    inRule('aws x Key=db.password,Value=swordfish'),
    inRule('aws x Key=database.login,Value=made-up-91'),
    inRule('psql postgres://postgres:postgres@db.example/app'),
    inRule('psql postgres://app:test@db.example/app'),
    inEnv({ DB_URL: 'postgres://postgres:postgres@localhost.example/app' }),
    inEnv({ DB_URL: 'postgres://postgres:swordfish@localhost/app' }),
    inEnv({ DB_URL: 'postgres://postgres:postgres@localhost/app?token=made-up-91' }),
    inEnv({ PASSWORD: 'made-up-91 token=test' }),
  ]) {
    it(`does not cover ${JSON.stringify(Object.values(files))}`, () => {
      assert.equal(isReported(files), true);
    });
  }
});
