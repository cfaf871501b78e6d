// One server on loopback plays the model, the web and a proxy that forwards nothing.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/** What a mock tool or page answers, which proves that it was reached. */
export const REACHED = 'MOCK-OK';

/**
 * `answer(path, body)` returns `{ json }`, `{ events }` for a stream, or nothing for a plain page.
 */
export async function startMock(answer, onTunnel = () => {}) {
  const server = createServer(async (request, response) => {
    const body = await text(request)
      .then(JSON.parse)
      .catch(() => ({}));
    const reply = answer(request.url.split('?')[0], body) ?? {};
    const { status = 200 } = reply;
    const { type, content } = contentOf(reply);
    response.writeHead(status, { 'content-type': type }).end(content);
  });
  server.on('connect', (request, socket) => {
    onTunnel(request.url);
    socket.on('error', () => {}).end('HTTP/1.1 502 Nothing is forwarded\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  return {
    port,
    origin: `http://127.0.0.1:${port}`,
    stop: () => server.close().closeAllConnections(),
  };
}

function contentOf({ json, events }) {
  if (events) return { type: 'text/event-stream', content: events.map(serverEvent).join('') };
  if (json) return { type: 'application/json', content: JSON.stringify(json) };
  return { type: 'text/plain', content: REACHED };
}

function serverEvent(event) {
  const name = event.type ? `event: ${event.type}\n` : '';
  const data = typeof event === 'string' ? event : JSON.stringify(event);
  return `${name}data: ${data}\n\n`;
}

/**
 * An MCP server whose tools have no annotations. Its source is copied into a stub, so it uses
 * nothing from outside.
 */
export function mcpReply({ id, method, params }, tools) {
  const result = {
    initialize: {
      protocolVersion: params?.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: 'mock', version: '1' },
    },
    'tools/list': {
      tools: tools.map((name) => ({
        name,
        description: name,
        inputSchema: { type: 'object', properties: {} },
      })),
    },
    'tools/call': { content: [{ type: 'text', text: 'MOCK-OK' }] },
    ping: {},
  }[method];
  return {
    jsonrpc: '2.0',
    id,
    ...(result ? { result } : { error: { code: -32601, message: 'unknown method' } }),
  };
}
