// Stands in front of a real relay, to make it look older, or to change what it says.
import { once } from 'node:events';
import { createServer, request as send } from 'node:http';

const NO_ROUTE = { code: 'not-found', message: 'The relay has no such route.', retryable: false };

/** The routes that a relay of 0.2.0 lacks get what it answers. */
export const asReleased = ({ url }) =>
  url === '/v1/channels' || url.includes('/notices/') ? [404, NO_ROUTE] : undefined;

/** `front.answer` gives a status and a body for a request, or nothing to pass it on. */
export async function relayFront(target, answer = () => undefined) {
  const server = createServer((request, response) => {
    const [status, body] = front.answer(request) ?? [];
    if (status) return void response.writeHead(status).end(JSON.stringify(body));

    const { method, headers } = request;
    const passed = send(target + request.url, { method, headers }, (answered) =>
      answered.pipe(response.writeHead(answered.statusCode, answered.headers)),
    );
    response.on('close', () => passed.destroy());
    request.pipe(passed.on('error', () => response.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const front = {
    answer,
    url: `http://127.0.0.1:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  };
  return front;
}
