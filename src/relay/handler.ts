import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { ID } from '../approval/routes.ts';
import type { Reply } from './call.ts';
import { channelRoutes } from './channel-routes.ts';
import { noticeRoutes } from './notice-routes.ts';
import type { Page } from './page.ts';
import { pushRoutes } from './push-routes.ts';
import { Refused, malformed, notFound } from './refusals.ts';
import { requestRoutes } from './request-routes.ts';
import type { Routes, Services } from './route.ts';

/** The segment after `/v1/channels`, `/v1/requests` or a channel's `/answers` or `/notices`. */
const ID_IN_PATH = /(?<=^\/v1\/(?:channels|requests|channels\/[^/]+\/(?:answers|notices))\/)[^/]+/g;

/** Any origin may call: there are no cookies, so a page can use only the tokens that it holds. */
const API_HEADERS = { 'Access-Control-Allow-Origin': '*', 'Cache-Control': 'no-store' };
const PREFLIGHT_HEADERS = {
  'Access-Control-Allow-Methods': 'GET, PUT, POST, DELETE',
  'Access-Control-Allow-Headers': 'Authorization, Content-Type',
  'Access-Control-Max-Age': '7200',
};

function send(response: ServerResponse, [status, body]: Reply): void {
  const text = body && JSON.stringify(body);
  response
    .writeHead(status, {
      ...API_HEADERS,
      ...(text && {
        'Content-Type': 'application/json',
        'Content-Length': Buffer.byteLength(text),
      }),
    })
    .end(text);
}

export function createHandler(
  services: Services,
  page: Page,
  warn: (error: unknown) => void,
): RequestListener {
  const routes: Routes = {
    'GET /health': () =>
      services.store
        .check()
        .then(services.restore)
        .then(() => [200, {}]),
    'GET /v1/me': (call) => services.access.user(call).then(() => [200, {}]),
    ...channelRoutes(services),
    ...noticeRoutes(services),
    ...pushRoutes(services),
    ...requestRoutes(services),
  };

  async function dispatch(
    request: IncomingMessage,
    response: ServerResponse,
    path: string,
    query: string,
  ): Promise<Reply> {
    const route = routes[`${request.method} ${path.replace(ID_IN_PATH, 'ID')}`];
    if (!route) throw notFound('The relay has no such route.');
    const ids: string[] = path.match(ID_IN_PATH) ?? [];
    if (!ids.every((id) => ID.test(id))) {
      throw malformed('An id has 16 to 64 letters, digits, "_" or "-".');
    }
    return route({
      request,
      response,
      query: new URLSearchParams(query),
      ids: [ids[0] ?? '', ids[1] ?? ''],
    });
  }

  function refusalFor(error: unknown): Reply {
    if (error instanceof Refused) return [error.status, error.body];
    warn(error);
    return refusalFor(
      new Refused(503, 'unavailable', 'The relay cannot use its store at the moment.', true),
    );
  }

  return (request, response) => {
    const [path = '', query = ''] = (request.url ?? '').split('?');
    const file = request.method === 'GET' || request.method === 'HEAD' ? page.get(path) : undefined;
    response.setHeader('X-Content-Type-Options', 'nosniff');

    if (file) {
      response.writeHead(200, file.headers).end(file.content);
    } else if (request.method === 'OPTIONS') {
      response.writeHead(204, { ...API_HEADERS, ...PREFLIGHT_HEADERS }).end();
    } else {
      void dispatch(request, response, path, query)
        .catch(refusalFor)
        .then((reply) => send(response, reply));
    }
  };
}
