import assert from 'node:assert/strict';
import { Scratch } from '../support/scratch.js';

const TOKEN = 'Zq7xWinter9k-made-up';
const CODEX = { '.codex/auth.json': { tokens: { refresh_token: TOKEN } } };

describe('a login file in a project', () => {
  it('is a finding that shows nothing of it, even if it is cut short', () => {
    const scratch = new Scratch({
      ...CODEX,
      '.claude/.credentials.json': { claudeAiOauth: { accessToken: TOKEN } },
      'docker/.gemini/oauth_creds.json': `{"access_token": "${TOKEN}", ${TOKEN}`,
    }).commit();
    const report = scratch.json('scan');
    assert.deepEqual(
      report.findings.map(({ rule, risk }) => `${rule} ${risk}`),
      Array(3).fill('secret-in-config high'),
    );
    assert.doesNotMatch(JSON.stringify(report), /Winter/);
    assert.deepEqual(scratch.findings('diff'), []);
  });

  it('stops the commit that adds it', () => {
    const scratch = new Scratch().commit().write(CODEX);
    scratch.git('add', '-A');
    assert.deepEqual(scratch.findings('diff', '--staged'), ['secret-in-config .codex/auth.json:3']);
  });

  it('is none where git ignores it, or where it holds a placeholder', () => {
    const scratch = new Scratch({
      ...CODEX,
      '.gitignore': '/.codex',
      'example/.codex/auth.json': { OPENAI_API_KEY: 'your-api-key-here' },
    }).commit();
    scratch.run(['review']);
    assert.deepEqual(scratch.findings('scan'), []);
  });

  it("is none where it is the user's own", () => {
    const scratch = new Scratch({ '~/.codex/auth.json': CODEX['.codex/auth.json'] });
    assert.deepEqual(scratch.findings('scan', scratch.home), []);
  });
});
