// The core spells every path with `/`, and a Windows drive as `C:/`, so that it behaves alike on
// all systems.

export type Platform = 'linux' | 'darwin' | 'win32';

/** Where an agent is started. */
export interface Place {
  folder: string;
  home: string;
  platform: Platform;
}

/** The `/` or the drive that starts an absolute path. */
const ROOT = /^(?:[A-Za-z]:(?:\/|$)|\/)/;
/** An empty, `.` or `..` segment, or a bare drive. */
const UNTIDY = /(?:^\.\.?|\/\.{0,2})(?:\/|$)|^.:$/;
/** The home folder at the start of a path, as bash, PowerShell or cmd spells it. */
const HOME = /^(?:~|\$HOME|\$\{HOME\}|\$env:USERPROFILE|%USERPROFILE%)(?=[/\\]|$)/i;
/** The `//?/` by which Windows lifts its limit on a path's length. */
const LONG_PATH_PREFIX = /^\/\/\?\/(?=\w:)/;
/** The start of a Windows network path, `//server/share`. */
const SHARE = /^\/\/[^/]/;

export const isAbsolute = (path: string): boolean => ROOT.test(path);
export const basename = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export function dirname(path: string): string {
  const end = path.lastIndexOf('/');
  const isFarFromRoot = end > 'C:/'.length && isAbsolute(path);
  return isFarFromRoot && !UNTIDY.test(path) ? path.slice(0, end) : join(path, '..');
}

export const hasDrive = (path: string): boolean => path[1] === ':';

export function portable(path: string, platform: Platform): string {
  if (platform !== 'win32') return path;
  return path
    .replaceAll('\\', '/')
    .replace(LONG_PATH_PREFIX, '')
    .replace(/^[a-z]:/, (drive) => drive.toUpperCase());
}

/** Resolves `path` against the absolute folder `base`, with no regard for `~`. */
export function join(base: string, path: string): string {
  const whole = isAbsolute(path) ? path : appended(base, path);
  if (!UNTIDY.test(whole)) return whole;

  const root = rootOf(whole, base);
  const segments: string[] = [];
  for (const segment of whole.slice(root.length).split('/')) {
    if (segment === '..') segments.pop();
    else if (segment !== '' && segment !== '.') segments.push(segment);
  }
  const start = root.endsWith(':') ? `${root}/` : root;
  return start + segments.join('/');
}

function appended(base: string, path: string): string {
  const rest = path.startsWith('./') ? path.slice(2) : path;
  return base.endsWith('/') ? base + rest : `${base}/${rest}`;
}

/** Two slashes start a network path only on Windows, which shows in how `base` is spelt. */
function rootOf(path: string, base: string): string {
  const isWindows = base.startsWith('//') || hasDrive(base);
  if (isWindows && SHARE.test(path)) return '//';
  return ROOT.exec(path)?.[0] ?? '';
}

/** The absolute path that a user or a shell means by `path`. */
export function resolve(path: string, place: Place, base = place.folder): string {
  const expanded = HOME.test(path) ? path.replace(HOME, () => place.home) : path;
  return join(base, portable(expanded, place.platform));
}

/**
 * The part of `path` below `folder`: empty for the folder itself, undefined for a path outside it.
 */
export function below(folder: string, path: string): string | undefined {
  const stem = folder.endsWith('/') ? folder.slice(0, -1) : folder;
  const head = path.slice(0, stem.length);
  const isSame = head === stem || (hasDrive(stem) && head.toLowerCase() === stem.toLowerCase());
  if (!isSame) return undefined;

  const endsSegment = path.length === stem.length || path[stem.length] === '/';
  return endsSegment ? path.slice(stem.length + 1) : undefined;
}

export const contains = (folder: string, path: string): boolean =>
  below(folder, path) !== undefined;

/** On a Windows drive, the case of the letters makes no difference. */
export const isSamePath = (a: string | undefined, b: string | undefined): boolean =>
  a !== undefined && b !== undefined && below(a, b) === '';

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
