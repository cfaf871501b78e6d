// How Copilot CLI holds a URL against an entry of allowedUrls or deniedUrls.
import { parseUrl } from '../../model/targets.ts';

/** A host that starts with `*.`. */
const ANY_SUBDOMAIN = /^\w+:\/\/\*\./;

export function matchesUrl(pattern: string, text: string): boolean {
  const wanted = parseUrl(pattern.replace('://*.', '://'));
  const url = parseUrl(text);
  if (!wanted || !url) return false;
  if (wanted.protocol !== url.protocol || wanted.port !== url.port) return false;

  const isSubdomain = ANY_SUBDOMAIN.test(pattern) && url.hostname.endsWith(`.${wanted.hostname}`);
  if (url.hostname !== wanted.hostname && !isSubdomain) return false;
  return matchesPath(wanted.pathname, url.pathname);
}

const withoutLastSlash = (path: string): string => path.replace(/\/$/, '');

function matchesPath(wanted: string, path: string): boolean {
  if (wanted === '/') return true;
  if (wanted.endsWith('/*')) return `${withoutLastSlash(path)}/`.startsWith(wanted.slice(0, -1));
  return withoutLastSlash(path) === withoutLastSlash(wanted);
}
