import { ANYTHING, type Pieces } from '../matching/wildcard.ts';
import type { Target } from './grant.ts';

export const shellTargets = (...shapes: Pieces[]): Target[] =>
  shapes.map((pieces) => ({ kind: 'shell', pieces }));

/** A command by itself, and with any arguments. */
export const prefixTargets = (prefix: string): Target[] =>
  shellTargets([`${prefix} `, ''], [prefix]);

export const toolTarget = (server: string, tool?: string): Target => ({
  kind: 'mcp',
  server,
  pieces: tool === undefined ? ANYTHING : [tool],
});

export const folderTarget = (kind: 'read' | 'edit', folder: string): Target => ({
  kind,
  glob: `${folder.replace(/[/\\]+$/, '')}/**`,
});

/** Every action of a kind. */
export const everything: Record<Target['kind'], Target[]> = {
  shell: shellTargets(ANYTHING),
  fetch: [{ kind: 'fetch', pieces: ['https://', '.example/'] }],
  read: [folderTarget('read', '/'), folderTarget('read', '.')],
  edit: [folderTarget('edit', '/'), folderTarget('edit', '.')],
  mcp: [toolTarget('*')],
};

/** A pattern's scheme, if it has one, its host and its path. */
const URL_PARTS = /^(?:([a-z*]+):\/\/)?([^/]*)(.*)$/is;
/** No path, `/`, `*` or both. */
const ANY_PATH = /^\/?\*?$/;

/** The URLs of a pattern such as `*.example.com` or `https://example.com/docs/*`. */
export function urlTargets(pattern: string): Target[] {
  const [, scheme = '*', host = '', path = ''] = URL_PARTS.exec(pattern) ?? [];
  if (host === '*' && ANY_PATH.test(path)) {
    if (scheme === 'http') return [{ kind: 'fetch', pieces: ['http://', '.example/'] }];
    return everything.fetch;
  }

  const schemes = scheme === '*' ? ['https', 'http'] : [scheme];
  const hostWithPort = host.replace(/:\*$/, ':8443');
  const folder = path.replace(/\/$/, '');
  const paths = [path || '/', `${folder}/*`];
  const urls = schemes.flatMap((each) => paths.map((rest) => `${each}://${hostWithPort}${rest}`));
  return urls.map((url) => ({ kind: 'fetch', pieces: url.split(/\*+/) }));
}

export const parseUrl = (text: string): URL | undefined =>
  URL.canParse(text) ? new URL(text) : undefined;
