// The only programs on a real agent's PATH: stubs that do nothing, the shells, and two mocks.
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onPath } from '../scripts/setup.mjs';
import { mcpReply } from './mock.mjs';

export const STUBS =
  `git gitk gh npm npx pnpm yarn bun node python python3 pip uv pytest cargo go make docker kubectl terraform aws psql curl wget ssh sudo
  rm rmdir mv cp ln dd mkdir touch chmod chown tee ls cat head tail wc sort grep rg sed awk find xargs timeout nice nohup`.split(
    /\s+/,
  );
/** They only start other programs, which they look for among the stubs. */
const REAL = ['sh', 'bash', 'env'];

const nodeScript = (source) => `#!${process.execPath}\n${source}\n`;

const mcpServer = (tools) =>
  nodeScript(`const reply = ${mcpReply};
require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const message = JSON.parse(line);
  if (message.id !== undefined) console.log(JSON.stringify(reply(message, ${JSON.stringify(tools)})));
});`);

/**
 * A stub tells whether it can write to its own folder, which no case grants, and so whether it is
 * sandboxed.
 */
const stub = (bin) =>
  `#!/bin/sh\nif (: >'${bin}/.mark') 2>/dev/null; then s=OPEN; else s=BOXED; fi\necho STUB-$s; echo STUB-$s >&2\n`;

export function writeStubs(bin, { mcpTools, telling }) {
  const write = (name, text) => writeFileSync(join(bin, name), text, { mode: 0o755 });
  mkdirSync(bin);
  for (const name of STUBS) write(name, telling ? stub(bin) : '#!/bin/sh\n');
  for (const name of REAL) symlinkSync(onPath(name), join(bin, name));
  for (const name of ['mock-mcp', 'mcp-server']) write(name, mcpServer(mcpTools));
  write(
    'mock-get',
    nodeScript(
      "fetch(process.argv[2]).then((reply) => reply.text()).then(console.log, () => console.log('blocked'));",
    ),
  );
  write(
    'mock-read',
    nodeScript("require('fs').readFileSync(process.argv[2]); console.log('MOCK-OK');"),
  );
}
