import assert from 'node:assert/strict';
import { drift, driftFromStored, mcp, scan } from '../../../support/memory.js';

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

describe('a changed entry of the allowlist', () => {
  const listing = (fields) => ({
    '.grantwatch/mcp-allowlist.json': {
      version: 1,
      servers: [{ name: 'a', launcher: './a', ...fields }],
    },
  });

  it('is compared in full with one from git, even if that holds the sign of a hidden value', () => {
    const withMode = (MODE) => listing({ args: ['•••'], env: { MODE } });
    assert.equal(drift(withMode('read'), withMode('write')).length, 1);
    assert.deepEqual(drift(withMode('read'), withMode('read')), []);
  });

  it('is compared with a stored one by all but its secrets and values', () => {
    const fields = { args: ['--password', 'correct horse 9 battery'], env: { MODE: 'read' } };
    assert.deepEqual(driftFromStored(listing(fields), listing(fields)), []);
    const wider = listing({ ...fields, args: [...fields.args, '--write'] });
    assert.equal(driftFromStored(listing(fields), wider).length, 1);
  });
});
