// The core spells every path with `/`, and a Windows drive as `C:/`, so that it behaves alike on all systems.

export type Platform = 'linux' | 'darwin' | 'win32';

/** Where an agent is started. */
export interface Place {
  folder: string;
  home: string;
  platform: Platform;
}

const ROOT = /^(?:[A-Za-z]:(?:\/|$)|\/)/;
/** An empty, `.` or `..` segment, or a bare drive. */
const UNTIDY = /(?:^\.\.?|\/\.{0,2})(?:\/|$)|^.:$/;
const HOME = /^(?:~|\$HOME|\$\{HOME\}|\$env:USERPROFILE|%USERPROFILE%)(?=[/\\]|$)/i;

export const isAbsolute = (path: string): boolean => ROOT.test(path);
export const basename = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
export const dirname = (path: string): string => join(path, '..');

export function portable(path: string, platform: Platform): string {
  return platform === 'win32'
    ? path
        .replaceAll('\\', '/')
        .replace(/^\/\/\?\/(?=\w:)/, '')
        .replace(/^[a-z]:/, (drive) => drive.toUpperCase())
    : path;
}

/** Resolves `path` against the absolute folder `base`, with no regard for `~`. */
export function join(base: string, path: string): string {
  const whole = isAbsolute(path)
    ? path
    : `${base.endsWith('/') ? base : `${base}/`}${path.startsWith('./') ? path.slice(2) : path}`;
  if (!UNTIDY.test(whole)) return whole;
  const share = (base.startsWith('//') || base[1] === ':') && /^\/\/[^/]/.test(whole);
  const root = share ? '//' : (ROOT.exec(whole)?.[0] ?? '');
  const segments: string[] = [];
  for (const segment of whole.slice(root.length).split('/')) {
    if (segment === '..') segments.pop();
    else if (segment !== '' && segment !== '.') segments.push(segment);
  }
  return (root.endsWith(':') ? `${root}/` : root) + segments.join('/');
}

/** The absolute path that a user or a shell means by `path`. */
export function resolve(path: string, place: Place, base = place.folder): string {
  return join(
    base,
    portable(HOME.test(path) ? path.replace(HOME, () => place.home) : path, place.platform),
  );
}

/** The part of `path` below `folder`: empty for the folder itself, undefined for a path outside it. */
export function below(folder: string, path: string): string | undefined {
  const stem = folder.endsWith('/') ? folder.slice(0, -1) : folder;
  const head = path.slice(0, stem.length);
  const same = head === stem || (stem[1] === ':' && head.toLowerCase() === stem.toLowerCase());
  return same && (path.length === stem.length || path[stem.length] === '/')
    ? path.slice(stem.length + 1)
    : undefined;
}

export const contains = (folder: string, path: string): boolean =>
  below(folder, path) !== undefined;

/** Relative to the folder, else to the home folder, else absolute. */
export function shorten(path: string, place: Place): string {
  const inProject = below(place.folder, path);
  if (inProject !== undefined) return inProject || '.';
  return fromHome(path, place.home);
}

export function fromHome(path: string, home: string): string {
  const inHome = below(home, path);
  return inHome === undefined ? path : `~/${inHome}`;
}
