import assert from 'node:assert/strict';
import { auditJson } from '../../src/core/reports/json.ts';
import { auditText } from '../../src/core/reports/text.ts';
import { mask } from '../../src/core/secrets/mask.ts';
import { snapshotOf } from '../../src/core/snapshot.ts';
import { brief, claude, diff, mcp, scan } from '../support/memory.js';

const SECRET = 'made-up-pass-91';

describe('secrets', () => {
  const spellings = [
    `PGPASSWORD=${SECRET} psql`, `API_TOKEN="${SECRET}" ./deploy`, `psql postgres://app:${SECRET}@db/app`, `curl -H "Authorization: Bearer ${SECRET}" x`, `curl -H 'X-Api-Key: ${SECRET}' x`,
    `curl -u me:${SECRET} x`, `curl https://a.example/?api_key=${SECRET}&b=1`, `tool --token ${SECRET}`, `tool --password=${SECRET}`, `mysql -uroot -p${SECRET} app`,
    `curl -d '{"password":"${SECRET}"}' x`, `sshpass -p ${SECRET} ssh a`, `npm config set //registry.example/:_authToken ${SECRET}`, `bash -c "DB_PASSWORD=${SECRET} run"`,
    `SSH_PASSWORD=${SECRET} a`, `SECRET_KEY_BASE=${SECRET} a`, `TOKEN_GITHUB=${SECRET} a`, `DB_PW=@${SECRET} a`, `psql postgres://u:${SECRET}/x@h`, `curl -H 'Cookie: a=1; sid=${SECRET}' x`,
    `echo ${SECRET} | docker login --password-stdin`, `sqlcmd -P ${SECRET}`, `gh secret set K --body ${SECRET}`, `$env:API_KEY = '${SECRET}'`, `curl https://a.example/bot123:${SECRET}/send`,
  ];

  it('are masked in every usual spelling, and masking twice changes nothing', () => {
    assert.deepEqual(spellings.filter((text) => mask(text).includes(SECRET) || mask(mask(text)) !== mask(text)), []);
  });

  it('are not seen in references, placeholders or ordinary flags', () => {
    const harmless = ['TOKEN=$TOKEN run', 'API_KEY=* run', 'sort --key=2', 'git log --author=me', 'MAX_TOKENS=4096 run', 'run --token ${input:token}', 'API_KEY=your-key-here run', 'mkdir -p src',
      'PROJECT_KEY=ENG run', 'run --auth azcli', 'GOOGLE_APPLICATION_CREDENTIALS=creds.json run'];
    assert.deepEqual(harmless.filter((text) => mask(text) !== text), []);
  });

  it('are in no report and no baseline, and each place is a finding', () => {
    const files = {
      ...claude({ allow: spellings.map((text) => `Bash(${text})`) }, { env: { DEPLOY_KEY: SECRET }, hooks: { Stop: [{ hooks: [{ type: 'command', command: `notify --token ${SECRET}` }] }] } }),
      ...mcp({ a: { command: 'a', args: ['--api-key', SECRET], env: { PASSWORD: SECRET, OTHER: 'plain-value' } }, b: { url: `https://b.example/?token=${SECRET}`, headers: { Authorization: SECRET } } }),
    };
    const audit = scan(files);
    const outputs = [audit, diff({}, files)].flatMap((each) => [auditJson(each), auditText(each, { all: true })]);
    for (const output of [...outputs, JSON.stringify(audit.sources.map(snapshotOf))]) assert.doesNotMatch(output, new RegExp(`${SECRET}|plain-value`));
    assert.equal(brief(audit).filter((line) => line.startsWith('secret-in-config')).length, spellings.length + 6);
  });

  it('spells out characters that would move the cursor or reorder text', () => assert.equal(mask('a\u001b[2J\u202e\nb'), 'a\\u{1b}[2J\\u{202e}\\nb'));
});
