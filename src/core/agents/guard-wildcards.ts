// Spells guards for the agents whose rules match a command's text, with `*` for any part of it.
import { type Action, shell } from '../model/action.ts';
import { type CommandUse, type Use, commandsAmong, exampleOf } from '../model/protector.ts';

export interface GuardWildcard {
  pattern: string;
  samples: Action[];
  /** A harmless command that it matches too, so that it may only ask. */
  harmless?: string;
}

/** One of its samples has each wildcard filled, which no narrower guard matches. */
function wildcard(pattern: string, example: Action): GuardWildcard {
  const filled = pattern.replace(/\*+/g, 'more').replace(/^(\w+)more /, '$1 -more ');
  return { pattern, samples: [example, shell(filled)] };
}

export function commandWildcard(use: CommandUse, all: readonly Use[]): GuardWildcard {
  const { program, subcommand, mark, option, harmless } = use;
  const example = exampleOf(use);
  const afterOptions = `${program} ${option?.charAt(0)}* ${subcommand}*`;

  // Each mark again after options would double the rules.
  if (option && harmless) return { ...wildcard(afterOptions, example), harmless };
  if (mark !== undefined) return markWildcard(use);
  if (use.isRare && hasBothSpellings(use, all)) {
    const end = use.example.endsWith(subcommand) ? '*' : ' *';
    return wildcard(`${program}* ${subcommand}${end}`, example);
  }
  return wildcard(option ? afterOptions : `${stemOf(use)} *`, example);
}

const stemOf = ({ program, subcommand }: CommandUse): string => `${program} ${subcommand}`.trim();

const hasBothSpellings = ({ program, subcommand }: CommandUse, all: readonly Use[]): boolean =>
  commandsAmong(all).some(
    (other) => other.option && other.program === program && other.subcommand === subcommand,
  );

/** `*` spans spaces too, so `git push* -f*` finds the flag right after `push` or anywhere later. */
function markWildcard(use: CommandUse): GuardWildcard {
  const { mark, isInText } = use;
  const stem = stemOf(use);
  return {
    pattern: isInText ? `${stem} *${mark}*` : `${stem}* ${mark}*`,
    samples: [exampleOf(use), shell(`${stem} more ${mark}more`)],
  };
}

/** For the commands that name a file. A bare `.env` must be a whole name, unlike `process.env`. */
export function namingWildcards(named: string): GuardWildcard[] {
  const patterns = /[*/]/.test(named)
    ? [`*${named}*`.replace(/\*+/g, '*')]
    : [`* ${named}`, `* ${named} *`, `*/${named}`, `*/${named} *`];
  return patterns.map((pattern) => {
    const filled = pattern.replace(/^\*/, 'cat -n').replaceAll('*', 'more').replace('-n/', 'api/');
    return { pattern, samples: [shell(filled)] };
  });
}
