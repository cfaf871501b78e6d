// The actions to try for a rule: the hazards that it may match, and its own pattern with the wildcards filled in.
import { memoize } from '../base/memo.ts';
import { resolve, shorten } from '../base/paths.ts';
import { type Risk, atLeast, worstFirst } from '../base/risk.ts';
import { assess } from '../hazards/assess.ts';
import { readHazards, writeHazards } from '../hazards/path-risk.ts';
import { ANY_TOOL } from '../hazards/tool-risk.ts';
import { globSamples, literalPrefix } from '../matching/glob.ts';
import { matchesPieces } from '../matching/wildcard.ts';
import { type Action, type Surroundings, describeAction, shell } from '../model/action.ts';
import type { Grant, RuleGrant, Target } from '../model/grant.ts';
import { completions, matchingExamples } from './shell-candidates.ts';

export interface Candidate {
  action: Action;
  risk: Risk;
  anyCode?: boolean;
}

/** A word that no rule contains, so that only a wildcard can match it. */
export function freshWord(grants: readonly Grant[]): string {
  let word = 'anything';
  for (let turn = 2; grants.some(({ text }) => text.includes(word)); turn++) {
    word = `anything${turn}x`;
  }
  return word;
}

const isWild = (pieces: readonly string[]): boolean =>
  pieces.length > 1 && pieces.every((piece) => piece.trim() === '');

/** Whether the rule is for every command, path or URL. */
export const coversEverything = ({ targets }: RuleGrant): boolean =>
  targets.some((target) =>
    'glob' in target
      ? /^(\/\*\*)+(\/\*)?$/.test(target.glob)
      : target.kind === 'fetch'
        ? /^https?:\/\/\*\.(example|com|org|net|io)\/\*?$/.test(target.pieces.join('*'))
        : target.kind === 'shell' && isWild(target.pieces),
  );

/** The rule's own patterns, with each wildcard filled by `word`. The plainest come first. */
export function samplesOf(
  { targets }: RuleGrant,
  word: string,
  surroundings: Surroundings,
): Action[] {
  return targets
    .flatMap((target): Action[] => {
      if ('glob' in target) {
        return globSamples(word, target.glob).map((path) => ({
          kind: target.kind,
          path: shorten(resolve(path, surroundings), surroundings),
        }));
      }
      if (target.kind === 'mcp') {
        return [
          {
            kind: 'mcp',
            server: target.server.replaceAll('*', word),
            tool: isWild(target.pieces) ? ANY_TOOL : target.pieces.join(word),
          },
        ];
      }
      const text = target.pieces.join(word);
      return [target.kind === 'shell' ? shell(closeQuotes(text)) : { kind: 'fetch', url: text }];
    })
    .sort((a, b) => ('url' in a ? 0 : describeAction(a).length - describeAction(b).length));
}

/** `git commit -m ' *` leaves its quote for the wildcard to close. */
const closeQuotes = (command: string): string =>
  command + (/^(?:[^"']|"[^"]*"|'[^']*')*(["'])[^"']*$/.exec(command.slice(0, 500))?.[1] ?? '');

const inEveryFolder = memoize<{ candidates?: readonly Candidate[] }>(() => ({}));

/** Worst first. Among equals, the hazards' own examples come before made-up actions. */
export function candidatesOf(
  grant: RuleGrant,
  word: string,
  surroundings: Surroundings,
): readonly Candidate[] {
  if (grant.category === 'file') return searched(grant, word, surroundings);
  const known = inEveryFolder(
    JSON.stringify([grant.targets, word, surroundings.extraDangerousCommands]),
  );
  if (known.candidates) return known.candidates;
  // Most commands name no file. Then nothing asks where they run, and the result holds for the same rule in any folder.
  let isLocal = false;
  const candidates = searched(
    grant,
    word,
    new Proxy(surroundings, {
      get: (own, key: keyof Surroundings) => (
        (isLocal ||= key !== 'extraDangerousCommands'),
        own[key]
      ),
    }),
  );
  if (!isLocal) known.candidates = candidates;
  return candidates;
}

function searched(grant: RuleGrant, word: string, surroundings: Surroundings): Candidate[] {
  const rated = (action: Action, anyCode?: boolean): Candidate => {
    const { risk, unreadable } = assess(action, surroundings);
    // A fragment such as `Bash(done)` is no command.
    return { action, anyCode, risk: unreadable && risk === 'medium' ? 'low' : risk };
  };
  const extra = surroundings.extraDangerousCommands;
  const harmful = grant.targets.flatMap((target): Candidate[] => {
    if ('glob' in target) {
      return sensitivePaths(target, surroundings).map((path) => rated({ kind: target.kind, path }));
    }
    if (target.kind === 'mcp') {
      return matchesPieces(target.pieces, 'delete_item') && !isWild(target.pieces)
        ? [rated({ kind: 'mcp', server: target.server, tool: 'delete_item' })]
        : [];
    }
    if (target.kind === 'fetch' || target.pieces.length === 1) return [];
    const whole = matchingExamples(target.pieces, extra).map(
      ({ command, risk, anyCode }): Candidate => ({ action: shell(command), anyCode, risk }),
    );
    return whole.concat(
      completions(target.pieces, word, extra).map(({ command, anyCode }) =>
        rated(shell(command), anyCode),
      ),
    );
  });
  const samples = samplesOf(grant, word, surroundings).map((action) => rated(action));
  return [...harmful.filter(({ risk }) => atLeast(risk, 'medium')), ...samples].sort(worstFirst);
}

const NONE: readonly string[] = [];
const placedExamples = memoize(
  (kind: string, home: string, folder: string) =>
    (kind === 'read' ? readHazards : writeHazards).flatMap(({ examples }) =>
      examples.map((path) => ({
        path,
        absolute: path.startsWith('~')
          ? home + path.slice(1)
          : path.startsWith('/')
            ? path
            : `${folder}/${path}`,
      })),
    ),
  16,
);

function sensitivePaths(
  { kind, glob }: Target & { glob: string },
  surroundings: Surroundings,
): string[] {
  const stem = literalPrefix(glob);
  if (stem === glob) return [];
  const prefix = resolve(stem || '.', surroundings);
  // The rule may have been written on another machine, whose home folder is elsewhere.
  const otherHome = /^\/(?:[a-z]\/)?(?:Users|home)\/[^/]+/.exec(prefix)?.[0];
  return placedExamples(kind, surroundings.home, surroundings.folder).flatMap(
    ({ path, absolute }) => {
      if (absolute.startsWith(prefix)) return path;
      return otherHome && path.startsWith('~') && (otherHome + path.slice(1)).startsWith(prefix)
        ? otherHome + path.slice(1)
        : NONE;
    },
  );
}
