// Tells the allow rules that were plainly saved for one occasion.
import type { RuleGrant } from '../model/grant.ts';
import { parseScript } from '../shell/parse.ts';

/** Nobody types a command of more characters twice. */
const LONG = 150;

const LOOP_START = /^(for|while|until|if) /;
/** A shell keyword, or the marker that Claude Code saves in place of a line break. */
const LOOP_PIECE = /^(do|done|then|else|elif|fi|for|while|until|esac|EOF|__NEW_LINE\w*)( |$)/;

/** These count where the rule is the whole command, or is long. The first that matches is told. */
const OCCASIONS: { pattern: RegExp; kind: string }[] = [
  // git commit -m "Fix the build"
  { pattern: /^git (commit|tag) .*(-m|--message)[ =]/s, kind: 'one message, word for word' },
  // gh pr create --title "Fix the build"
  {
    pattern: /^gh (pr|issue) (create|comment|edit) .*--(body|title)/s,
    kind: 'one message, word for word',
  },
  { pattern: /\n/, kind: 'a script of several lines' },
  // kill -9 4242
  { pattern: /^kill (-\w+ )?\d+( \d+)*$/, kind: 'one process id' },
  // git show 3f2a9c1: from 7 to 40 hex digits, with both a letter and a digit among them
  { pattern: /^git .* (?=\d*[a-f])(?=[a-f]*\d)[\da-f]{7,40}( |$)/, kind: 'one commit' },
];

/** What makes the rule one-off, if it is. */
export function occasionOf({ targets }: RuleGrant): string | undefined {
  const shapes = targets.flatMap((target) => (target.kind === 'shell' ? [target.pieces] : []));
  const command = shapes.find((pieces) => pieces.length === 1)?.[0];
  if (command === undefined) return undefined;

  const isWhole = shapes.length === 1;
  const isLong = command.length > LONG;
  if (isWhole && LOOP_START.test(command) && !parseScript(command).broken) {
    return 'one loop, word for word';
  }
  if (LOOP_PIECE.test(command)) return 'a piece of a loop or condition';
  if (!isWhole && !isLong) return undefined;

  const occasion = OCCASIONS.find(({ pattern }) => pattern.test(command));
  if (occasion) return occasion.kind;
  return isLong ? 'a long command, word for word' : undefined;
}
