import assert from 'node:assert/strict';
import { mcp, scan } from '../../../support/memory.js';

describe('an entry of the allowlist with no type', () => {
  const passes = (server) => {
    const servers = [
      server.url ? { name: 'a', url_host: 'a.example' } : { name: 'a', launcher: './a', args: [] },
    ];
    return scan({
      ...mcp({ a: server }),
      '.grantwatch/mcp-allowlist.json': { version: 1, servers },
    }).findings.every(({ rule }) => rule !== 'mcp-not-allowed');
  };
  const types = [undefined, 'stdio', 'local', 'http', 'sse', 'ws'];

  it('lets a local server have a local type only', () =>
    assert.deepEqual(
      types.filter((type) => passes({ command: './a', type })),
      [undefined, 'stdio', 'local'],
    ));
  it('lets a remote server have a usual remote type only', () =>
    assert.deepEqual(
      types.filter((type) => passes({ url: 'https://a.example/', type })),
      [undefined, 'http', 'sse'],
    ));
});
