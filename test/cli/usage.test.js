import assert from 'node:assert/strict';
import { Scratch } from '../support/scratch.js';

const config = (settings) => ({ '.grantwatch/config.json': settings });
const expect = (entry) =>
  config({ expect: [{ action: { kind: 'shell', command: 'a' }, decision: 'deny', ...entry }] });

describe('usage errors', () => {
  const refuses = (args, pattern, files) => () => {
    const { code, stdout, stderr } = new Scratch(files, { git: false }).run(args);
    assert.deepEqual([code, stdout], [2, '']);
    assert.match(stderr, pattern);
  };
  it('suggest the nearest command', refuses(['sacn'], /no command "sacn". Did you mean scan\?/));
  it(
    'suggest the nearest flag',
    refuses(['scan', '--failon=low'], /no flag --failon. Did you mean --fail-on\?/),
  );
  it('suggest the nearest value', refuses(['scan', '--format', 'jsn'], /Did you mean json\?/));
  it(
    'suggest the nearest agent for the hook',
    refuses(['hook', 'cluade'], /Did you mean claude\?/),
  );
  it('name a folder that is not there', refuses(['scan', 'nowhere'], /nowhere is not a folder/));
  it(
    'name an unknown setting with its line',
    refuses(['scan'], /config.json:2: unknown setting "exlude". Did you mean exclude\?/, {
      '.grantwatch/config.json': { exlude: [] },
    }),
  );
  it(
    'name an unknown rule id',
    refuses(['scan'], /Did you mean mcp-unpinned\?/, {
      '.grantwatch/config.json': { ignore: [{ rule: 'mcp-unpined', reason: 'x' }] },
    }),
  );
  it('ask for one action', refuses(['explain', '--shell=ls', '--read=a'], /needs one action/));
  it('suggest a command of which a word was typed', refuses(['check'], /Did you mean mcp check\?/));
  it('list the commands of a family', refuses(['mcp'], /There are mcp check, mcp allow/));
  it(
    'suggest a flag of the program itself',
    refuses(['--verison'], /no flag --verison. Did you mean --version\?/),
  );
  it(
    'suggest no flag that is far off',
    refuses(['scan', '--staged'], /scan has no flag --staged.\n$/),
  );
  it(
    'name a command for which there is no help',
    refuses(['help', 'revok'], /Did you mean revoke\?/),
  );
  it(
    'suggest the nearest file to revoke from',
    refuses(['revoke', '.claude/setings.json:4'], /Did you mean .claude\/settings.json\?/, {
      '.claude/settings.json': {},
    }),
  );
  it(
    'ask for the line to revoke',
    refuses(['revoke', '.claude/settings.json'], /as .claude\/settings.json:LINE/, {
      '.claude/settings.json': {},
    }),
  );
  it(
    'suggest a rule id of which a part was typed',
    refuses(
      ['scan'],
      /Did you mean dangerous-grant\?/,
      config({ ignore: [{ rule: 'dangerous', reason: 'x' }] }),
    ),
  );
  it(
    'do not let a list of paths ignore every file',
    refuses(
      ['scan'],
      /path must be a string/,
      config({ ignore: [{ rule: 'widened', path: ['a'], reason: 'x' }] }),
    ),
  );
  it(
    'suggest the nearest kind of action',
    refuses(
      ['scan'],
      /unknown kind "shel". Did you mean shell\?/,
      expect({ action: { kind: 'shel', command: 'a' } }),
    ),
  );
  it(
    'suggest the nearest field of an action',
    refuses(['scan'], /Did you mean command\?/, expect({ action: { kind: 'shell', comand: 'a' } })),
  );
  it(
    'do not let an expectation hold for no agent',
    refuses(['scan'], /agents must be a string/, expect({ agents: 5 })),
  );

  for (const command of ['diff', 'explain --shell=ls', 'tidy --yes']) {
    it(
      `stop ${command} at an unknown setting of the user's`,
      refuses(command.split(' '), /~\/.grantwatch\/config.json:2: unknown setting "exlude"/, {
        '~/.grantwatch/config.json': { exlude: [] },
      }),
    );
  }
});

describe('grantwatch help', () => {
  it('shows the flags of the command that it is given', () =>
    assert.match(
      new Scratch({}, { git: false }).run(['help', 'diff']).stdout,
      /^Usage: grantwatch diff[^]*--staged/,
    ));
});
