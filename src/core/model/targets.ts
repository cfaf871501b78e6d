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

/** The URLs of a pattern such as `*.example.com` or `https://example.com/docs/*`. */
export function urlTargets(pattern: string): Target[] {
  const [, scheme, host = '', path = ''] = /^(?:([a-z*]+):\/\/)?([^/]*)(.*)$/is.exec(pattern) ?? [];
  if (host === '*' && /^\/?\*?$/.test(path)) {
    return scheme === 'http'
      ? [{ kind: 'fetch', pieces: ['http://', '.example/'] }]
      : everything.fetch;
  }
  const origins = (!scheme || scheme === '*' ? ['https', 'http'] : [scheme]).map(
    (each) => `${each}://${host.replace(/:\*$/, ':8443')}`,
  );
  return origins.flatMap((origin) =>
    [path || '/', `${path.replace(/\/$/, '')}/*`].map((rest) => ({
      kind: 'fetch',
      pieces: (origin + rest).split(/\*+/),
    })),
  );
}

export const parseUrl = (text: string): URL | undefined =>
  URL.canParse(text) ? new URL(text) : undefined;
