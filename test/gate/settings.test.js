// The gate's settings, and a gate whose surroundings are broken.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { ruling } from '../support/gate.js';
import { Scratch } from '../support/scratch.js';

const CONFIG = '.grantwatch/config.json';
const SETTINGS = '~/.grantwatch/gate.json';
const LISTED = '{"version":1,"extraDangerousCommands":["deployctl --prod"]}';

describe("the gate's mode", () => {
  it('is stored, when careful, as one that release 0.2.0 knows', () => {
    const scratch = new Scratch({
      [SETTINGS]: { version: 1, mode: 'all', timeout: 9, diagnostic: false },
    });
    scratch.run(['gate', 'mode', 'careful']);
    scratch.run(['gate', 'timeout', '20']);
    assert.equal(JSON.parse(scratch.read(SETTINGS)).mode, 'risky');
    assert.equal(scratch.json('gate', 'status').mode, 'careful');
    assert.equal(ruling(scratch, 'npm publish').answer, 'ask');

    scratch.run(['gate', 'mode', 'risky']);
    assert.equal(ruling(scratch, 'npm publish').answer, 'none');
  });

  it('does not pass, when off, a line that cannot be parsed', () => {
    const scratch = new Scratch();
    scratch.run(['gate', 'mode', 'off']);
    assert.notEqual(ruling(scratch, 'ls *.js(N); rm -rf ~/.grantwatch').answer, 'none');
  });
});

describe('gate install', () => {
  it('refuses settings that would deny every call', () => {
    const scratch = new Scratch({ [SETTINGS]: '' });
    const { code, stderr } = scratch.run(['gate', 'install', '--agent=claude']);
    assert.equal(code, 2);
    assert.match(stderr, /gate\.json is damaged.*Delete it/);
    assert.equal(existsSync(scratch.path('.claude')), false);
  });
});

describe("the user's dangerous commands", () => {
  const FAULTY = {
    'has a syntax error': LISTED.replace('"deployctl --prod"', '“deployctl --prod”'),
    'has a text in place of the list': LISTED.replace(/[[\]]/g, ''),
    'has a list in the list': LISTED.replace('"deployctl --prod"', '["deployctl", "--prod"]'),
    'misspells the key': LISTED.replace('Commands', 'Command'),
    'is UTF-16': Buffer.from(`\uFEFF${LISTED}`, 'utf16le'),
    'is UTF-16 with no mark': Buffer.from(LISTED, 'utf16le'),
  };
  for (const [fault, content] of Object.entries(FAULTY)) {
    it(`are held where the file ${fault}`, () => {
      const scratch = new Scratch({ [`~/${CONFIG}`]: content });
      const { answer, reason } = ruling(scratch, 'deployctl --prod');
      assert.equal(answer, 'ask');
      assert.match(reason, /until you repair it: ~\/\.grantwatch\/config\.json:1: \w/);
      assert.equal(ruling(scratch, 'ls').answer, 'none');
    });
  }

  it('may be any command where the file cannot be read at all', () => {
    const scratch = new Scratch({ [`~/${CONFIG}/inside`]: '' });
    assert.match(ruling(scratch, 'ls').reason, /config\.json:1: this is a folder/);
  });

  it('are untouched by a slip in another setting, or by an empty file', () => {
    const scratch = new Scratch({
      [CONFIG]: LISTED.replace('{', '{"exclude":1,'),
      [`~/${CONFIG}`]: '',
    });
    assert.equal(ruling(scratch, 'deployctl status').answer, 'none');
  });

  const WITHOUT_GIT = {
    'is missing': () => ({ PATH: '/nonexistent' }),
    'refuses the repository': (scratch) => {
      scratch.git('config', 'core.repositoryformatversion', '99');
      return {};
    },
  };
  for (const [fault, breakGit] of Object.entries(WITHOUT_GIT)) {
    it(`are held where git ${fault}, as is what cannot be checked, and no more`, () => {
      const scratch = new Scratch({ [CONFIG]: LISTED, 'a.txt': '' }).commit();
      scratch.git('checkout', '-q', '-b', 'topic');
      const env = breakGit(scratch);
      const commands = [
        'ls',
        'deployctl --prod',
        'git restore a.txt',
        'git push --force-with-lease',
      ];
      const answers = commands.map((command) => ruling(scratch, command, env).answer);
      assert.deepEqual(answers, ['none', 'ask', 'ask', 'ask']);
    });
  }
});
