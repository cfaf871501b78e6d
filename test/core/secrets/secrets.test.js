import assert from 'node:assert/strict';
import { mask } from '../../../src/core/secrets/mask.ts';
import { brief, claude, mcp, scan } from '../../support/memory.js';
import { driftSinceReview, everyOutput } from '../../support/outputs.js';

const SECRET = 'made-up-91';

describe('secrets', () => {
  const spellings = [
    `PGPASSWORD=${SECRET} psql`,
    `API_TOKEN="${SECRET}" ./deploy`,
    `psql postgres://app:${SECRET}@db/app`,
    `curl -H "Authorization: Bearer ${SECRET}" x`,
    `curl -H 'X-Api-Key: ${SECRET}' x`,
    `curl -u me:${SECRET} x`,
    `curl https://a.example/?api_key=${SECRET}&b=1`,
    `tool --token ${SECRET}`,
    `tool --password=${SECRET}`,
    `mysql -uroot -p${SECRET} app`,
    `curl -d '{"password":"${SECRET}"}' x`,
    `sshpass -p ${SECRET} ssh a`,
    `npm config set //registry.example/:_authToken ${SECRET}`,
    `bash -c "DB_PASSWORD=${SECRET} run"`,
    `SSH_PASSWORD=${SECRET} a`,
    `SECRET_KEY_BASE=${SECRET} a`,
    `TOKEN_GITHUB=${SECRET} a`,
    `DB_PW=@${SECRET} a`,
    `psql postgres://u:${SECRET}/x@h`,
    `curl -H 'Cookie: a=1; sid=${SECRET}' x`,
    `echo ${SECRET} | docker login --password-stdin`,
    `sqlcmd -P ${SECRET}`,
    `gh secret set K --body ${SECRET}`,
    `$env:API_KEY = '${SECRET}'`,
    `curl https://a.example/bot123:${SECRET}/send`,
    `tool --password '${SECRET}'\\''${SECRET}'`,
    `bash -c 'TOKEN='\\''${SECRET}'\\'' a'`,
    `tool '--password=a ${SECRET}'`,
    `TOKEN=${'a.'.repeat(200)}${SECRET} a`,
  ];

  it('are masked in every usual spelling, and masking twice changes nothing', () => {
    assert.deepEqual(
      spellings.filter((text) => mask(text).includes(SECRET) || mask(mask(text)) !== mask(text)),
      [],
    );
  });

  it('are not seen in references, placeholders or ordinary flags', () => {
    const harmless = [
      'TOKEN=$TOKEN run',
      'API_KEY=* run',
      'sort --key=2',
      'git log --author=me',
      'MAX_TOKENS=4096 run',
      'run --token ${input:token}',
      'API_KEY=your-key-here run',
      'mkdir -p src',
      'PROJECT_KEY=ENG run',
      'run --auth azcli',
      'GOOGLE_APPLICATION_CREDENTIALS=creds.json run',
    ];
    assert.deepEqual(
      harmless.filter((text) => mask(text) !== text),
      [],
    );
  });

  it('are in no report and no baseline, and each place is a finding', () => {
    const files = {
      ...claude(
        { allow: spellings.map((text) => `Bash(${text})`) },
        {
          env: { DEPLOY_KEY: SECRET },
          hooks: { Stop: [{ hooks: [{ type: 'command', command: `notify --token ${SECRET}` }] }] },
        },
      ),
      ...mcp({
        a: {
          command: 'a',
          args: ['--api-key', SECRET],
          env: { PASSWORD: SECRET, OTHER: 'plain-value' },
        },
        b: { url: `https://b.example/?token=${SECRET}`, headers: { Authorization: SECRET } },
      }),
    };
    for (const output of everyOutput(files)) {
      assert.doesNotMatch(output, new RegExp(`${SECRET}|plain-value`));
    }
    assert.equal(
      brief(scan(files)).filter((line) => line.startsWith('secret-in-config')).length,
      spellings.length + 6,
    );
  });

  const server = (fields) => mcp({ a: { command: 'a', ...fields } });
  const places = {
    'the helper that prints a key': claude({}, { apiKeyHelper: `echo ${SECRET}` }),
    'a command in the value of another flag': claude({
      allow: [
        `Bash(gcloud compute ssh vm --command "mysql --password ${SECRET}")`,
        `Bash(a --token "$(b --password ${SECRET})")`,
      ],
    }),
    'the advice for a dead rule': claude({ allow: [`WebFetch(https://me:${SECRET}@a.example/)`] }),
    "a hook's arguments": claude(
      {},
      {
        hooks: {
          Stop: [
            { hooks: [{ type: 'command', command: 'a', args: ['--password', `it's ${SECRET}`] }] },
          ],
        },
      },
    ),
    'a choice in a Codex rule': {
      '.codex/rules/a.rules': `prefix_rule(["gh", "--token", ["${SECRET}", "${SECRET}2"]])`,
    },
    'a script in a Codex rule': {
      '.codex/rules/a.rules': `prefix_rule(["pwsh", "-Command", "$env:TOKEN='${SECRET}'; a"])`,
    },
    'a regex with escaped spaces': {
      '~/.gemini/policies/a.toml': `[[rule]]\ntoolName = "run_shell_command"\ncommandRegex = 'a\\ --token\\ ${SECRET}'\ndecision = "allow"\npriority = 1`,
    },
    'the key of a rule': {
      'opencode.json': { permission: { bash: { [`a --token ${SECRET} *`]: 'allow' } } },
    },
    'the allowlist': {
      '.grantwatch/mcp-allowlist.json': {
        version: 1,
        servers: [{ name: 'a', launcher: 'a', args: ['--password', `a ${SECRET}`] }],
      },
    },
    "the env of an allowlist's entry": {
      '.grantwatch/mcp-allowlist.json': {
        version: 1,
        servers: [{ name: 'a', launcher: 'a', env: { A: SECRET } }],
      },
    },
    'env as a list': server({ env: [`A=${SECRET}`] }),
    'env with a variable named url': server({ env: { url: 'a', A: SECRET } }),
    'headers as a list': server({ headers: [{ name: 'A', value: SECRET }] }),
    "a server's own settings": server({ settings: { anything: SECRET } }),
    'an argument that only its program gives away': server({
      command: 'mysql',
      args: [`-p${SECRET}~`],
    }),
    'a header among the arguments': server({ args: ['--header', `X-Api-Key: ${SECRET}`] }),
    'a rule that is not closed': {
      '.claude/commands/a.md': `---\nallowed-tools: Bash(a --token ${SECRET}\n---\n`,
    },
    'broken JSON': {
      '.mcp.json': `{"mcpServers": {"a": {"command": "a" "args": ["--token" "${SECRET}"`,
    },
    'broken TOML': { '.codex/config.toml': `token = ${SECRET}` },
    'broken YAML': { '.continue/mcpServers/a.yaml': `env: { A: ${SECRET}` },
    'a broken rules file': {
      '.codex/rules/a.rules': `prefix_rule(["--token", ${SECRET.replaceAll('-', '_')}])`,
    },
  };
  for (const [place, files] of Object.entries(places)) {
    it(`are not shown or stored from ${place}`, () => {
      for (const output of everyOutput(files)) assert.doesNotMatch(output, /made.{1,2}up/);
      assert.deepEqual(driftSinceReview(files), []);
    });
  }

  it('spells out characters that would move the cursor or reorder text', () =>
    assert.equal(mask('a\u001b[2J\u202e\nb'), 'a\\u{1b}[2J\\u{202e}\\nb'));
});
