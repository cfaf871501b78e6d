// A narrow view cuts off a row's description, but never the badge at its right edge. Only a row
// that stands for a resource can have one, so the count is given as a URI.
import { type Disposable, FileDecoration, Uri, window } from 'vscode';

const SCHEME = 'grantwatch-count';
/** A badge has two characters. */
const HIGHEST = 99;

export const badgeFor = (count: number): Uri =>
  Uri.from({ scheme: SCHEME, path: count > HIGHEST ? '++' : String(count) });

export const showCountBadges = (): Disposable =>
  window.registerFileDecorationProvider({
    provideFileDecoration: ({ scheme, path }) =>
      scheme === SCHEME ? new FileDecoration(path) : undefined,
  });
