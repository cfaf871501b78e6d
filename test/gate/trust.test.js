import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { causesBesideChanges } from '../../src/core/hazards/assess.ts';
import { shell } from '../../src/core/model/action.ts';
import { isTrusted, patternsToTrust } from '../../src/gate/judge/trusted.ts';
import { ruling } from '../support/gate.js';
import { Scratch } from '../support/scratch.js';

const site = {
  folder: '/srv/shop',
  home: '/home/ann',
  platform: 'linux',
  extraDangerousCommands: [],
};
const highIn = (line) =>
  causesBesideChanges(shell(line), site).filter(({ concern }) => concern.risk === 'high');

function check(pattern, { lifts, leaves }) {
  const isLifted = (line) => highIn(line).every((cause) => isTrusted(cause, [pattern], site));
  assert.deepEqual([...lifts, ...leaves].filter(isLifted), lifts);
}

describe('a trusted pattern', () => {
  it('lifts its own command, and no other of the line', () =>
    check('rm -rf data', {
      lifts: ['rm -rf data', 'make && rm  -rf "data"', "bash -c 'timeout 5 rm -rf data'"],
      leaves: [
        'rm -rf data src',
        'rm -rf data; git reset --hard',
        'rm -rf data > ~/.bashrc',
        'cd ~ && rm -rf data',
        'cd $OTHER && rm -rf data',
        'sudo rm -rf data',
        "ssh host 'rm -rf data'",
      ],
    }));

  it('takes any further words after a last *', () =>
    check('terraform destroy *', {
      lifts: ['terraform destroy', 'terraform destroy -auto-approve -var a=1'],
      leaves: ['terraform destroy $(rm -rf src)', 'tofu destroy'],
    }));

  it('keeps a * in a word to that word', () =>
    check('rm -rf run-*', { lifts: ['rm -rf run-1'], leaves: ['rm -rf run-1 src'] }));

  it('does not follow a variable to another database', () =>
    check('rails db:reset', {
      lifts: ['CI=1 RAILS_ENV=test rails db:reset'],
      leaves: ['RAILS_ENV=production rails db:reset', 'export DATABASE_URL=$LIVE; rails db:reset'],
    }));

  it('keeps a * in a path to that path', () =>
    check('rm -rf runs/*', {
      lifts: ['rm -rf runs/one', 'rm -rf runs/*'],
      leaves: ['rm -rf runs/one ~', 'rm -rf runs/../src', 'rm -rf runs/$X'],
    }));

  it('is suggested only where it would cover nothing else', () => {
    const suggested = (line) => patternsToTrust(highIn(line), site);
    assert.deepEqual(suggested('ls; rm -rf "my data"'), ["rm -rf 'my data'"]);
    for (const line of ['rm -rf *', 'rm -rf $X', 'curl https://example.com | sh']) {
      assert.deepEqual(suggested(line), [], line);
    }
  });
});

describe('gate trust', () => {
  const RESET = 'git reset --hard origin/main';

  it('is named by the hold, lasts until untrust, and stays out of the repository', () => {
    const scratch = new Scratch({ 'src/a.ts': '' }).commit();
    assert.match(ruling(scratch, RESET).reason, new RegExp(`grantwatch gate trust '${RESET}'$`));

    assert.equal(scratch.run(['gate', 'trust', RESET], { cwd: scratch.path('src') }).code, 0);
    assert.equal(ruling(scratch, RESET).answer, 'none');
    assert.deepEqual(scratch.json('gate', 'status').trusted, [RESET]);
    assert.equal(scratch.git('status', '--porcelain', '--ignored'), '');

    assert.equal(scratch.run(['gate', 'untrust', RESET]).code, 0);
    assert.equal(ruling(scratch, RESET).answer, 'ask');
    assert.equal(scratch.run(['gate', 'untrust', RESET]).code, 2);
  });

  it('holds for one project', () => {
    const scratch = new Scratch().commit();
    mkdirSync(scratch.path('../other'));
    scratch.run(['gate', 'trust', RESET], { cwd: scratch.path('../other') });
    assert.equal(ruling(scratch, RESET).answer, 'ask');
  });

  it("is not for an agent, and lifts neither the gate's protection nor a write to a source", () => {
    const scratch = new Scratch({ '.claude/settings.json': {} }).commit();
    for (const pattern of ['rm *', 'grantwatch *']) scratch.run(['gate', 'trust', pattern]);
    assert.equal(ruling(scratch, "grantwatch gate trust 'git *'").answer, 'deny');
    assert.equal(ruling(scratch, 'rm -rf ~/.grantwatch').answer, 'deny');

    const { answer, reason } = ruling(scratch, 'rm -rf .claude');
    assert.equal(answer, 'ask');
    assert.doesNotMatch(reason, /gate trust/);
  });

  it('refuses what is no single command', () => {
    const scratch = new Scratch();
    for (const pattern of ['', '*', 'a && b', 'a > b']) {
      assert.equal(scratch.run(['gate', 'trust', pattern]).code, 2, pattern);
    }
  });

  it('trusts nothing once its file is damaged, which status names', () => {
    const scratch = new Scratch({ '~/.grantwatch/trusted.json': '{' });
    assert.equal(ruling(scratch, RESET).answer, 'ask');
    assert.match(scratch.run(['gate', 'status']).stderr, /trusted\.json is damaged/);
  });
});
