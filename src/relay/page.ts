import { readFileSync, readdirSync } from 'node:fs';
import type { OutgoingHttpHeaders } from 'node:http';
import { extname, join } from 'node:path';

const POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'img', 'manifest', 'worker'].map((kind) => `${kind}-src 'self'`),
  "connect-src 'self' https: http://127.0.0.1:* http://localhost:*",
  "frame-ancestors 'none'",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.webmanifest': 'application/manifest+json',
};

export type Page = Map<string, { headers: OutgoingHttpHeaders; content: Buffer }>;

/** The phone's page by URL path. It is read once, so no path from a caller reaches the disk. */
export function loadPage(folder: string): Page {
  const page: Page = new Map();
  for (const name of readdirSync(folder)) {
    const type = TYPES[extname(name)];
    if (!type) continue;

    const content = readFileSync(join(folder, name));
    const headers = {
      'Content-Type': type,
      'Content-Length': content.length,
      'Content-Security-Policy': POLICY,
      'Cache-Control': 'no-cache',
      'Referrer-Policy': 'no-referrer',
    };
    if (name === 'index.html') page.set('/', { headers, content });
    page.set(`/${name}`, { headers, content });
  }
  return page;
}
