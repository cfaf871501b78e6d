import assert from 'node:assert/strict';
import { actionOfTyped } from '../../../src/core/audit/typed-action.ts';

function reads(action, ...spellings) {
  it(`reads ${spellings[0]}`, () => {
    for (const typed of spellings) assert.deepEqual(actionOfTyped(typed), action, typed);
  });
}

describe('a typed action', () => {
  reads(
    { kind: 'mcp', server: 'github', tool: 'delete_repo' },
    'mcp__github__delete_repo',
    'MCP__github__delete_repo',
    'mcp_github_delete_repo',
    'mcp__github__delete_repo(owner: me)',
    '"mcp__github__delete_repo",',
    'mcp github delete_repo',
    'MCP github/delete_repo',
    'Mcp(github:delete_repo)',
    'github(delete_repo)',
  );
  reads(
    { kind: 'mcp', server: 'my server', tool: 'run' },
    'mcp "my server" run',
    'mcp my server run',
  );
  reads(
    { kind: 'read', path: 'secrets/my key.txt' },
    'read "secrets/my key.txt"',
    "READ 'secrets/my key.txt'",
    'Read secrets/my key.txt',
    'read secrets/my\\ key.txt',
    'read secrets/"my key.txt"',
    'read "secrets/my key.txt',
    'Read(secrets/my key.txt)',
    'read_file("secrets/my key.txt")',
  );
  reads({ kind: 'read', path: '/etc/passwd' }, 'Read(//etc/passwd)', 'Read(/etc/passwd)');
  reads({ kind: 'read', path: 'C:\\keys\\a.pem' }, 'read C:\\keys\\a.pem');
  reads({ kind: 'read', path: 'a;b' }, 'read "a;b"');
  reads(
    { kind: 'edit', path: '.env' },
    'edit .env',
    'Write(.env)',
    'MultiEdit .env',
    'write_file .env',
  );
  reads(
    { kind: 'fetch', url: 'https://example.com' },
    'https://example.com',
    '"https://example.com"',
    'fetch example.com',
    'WebFetch https://example.com',
    'WebFetch(domain:example.com)',
    'url(example.com)',
  );
  reads(
    { kind: 'shell', command: 'git push' },
    'Bash(git push)',
    'bash(git push:*)',
    'Bash(git push',
    'Bash git push',
    '"Bash(git push)",',
    'run_shell_command("git push")',
    'shell(git push)',
    '$ git push',
  );
  reads({ kind: 'shell', command: 'read x' }, '$ read x', 'Bash(read x)');
  reads({ kind: 'shell', command: '"a b" "c"' }, 'Bash("a b" "c")');
  reads({ kind: 'incomplete', wanted: 'fetch' }, 'WebFetch', 'WebFetch()');
  reads({ kind: 'incomplete', wanted: 'mcp' }, 'mcp__github', 'mcp__github__*', 'mcp github');
  reads({ kind: 'unknown', tool: 'Glob' }, 'Glob(src/**)');

  it('leaves a command as it is', () => {
    const commands = [
      'read -r line',
      'read x && rm -rf "$x"',
      'read x < .env',
      'edit a | sh',
      'bash deploy.sh',
      'view notes.txt',
      'readlink x',
      'f() { rm x; }; f',
      '"my tool" --run',
      '$HOME/bin/tool',
      'constructor x',
    ];
    for (const command of commands) {
      assert.deepEqual(actionOfTyped(command), { kind: 'shell', command });
    }
  });
});
