// How an agent's guards for a protection are written. A protector only spells them: `decide`
// confirms what each one does, and those that do nothing or loosen something are left out.
import type { Addition } from '../formats/tree.ts';
import type { Action } from './action.ts';
import type { Policy } from './policy.ts';
import type { Machine, Source } from './source.ts';

/** The project's shared files, or the user's own. */
export type GuardScope = 'project' | 'user';

/** A use of a program that must not run unasked, in no agent's syntax. */
export interface CommandUse {
  kind: 'shell';
  /** With what starts it, as in `npx prisma`. */
  program: string;
  /** Its words, or none. */
  subcommand: string;
  /** What starts an argument anywhere after the subcommand, if only that makes it harmful. */
  mark?: string;
  /** The mark may also stand within an argument, as a statement does. */
  isInText?: boolean;
  /** Set for the spelling that has this option before the subcommand. */
  option?: string;
  /** Where no rule can find the mark, this harmless use may be asked about along with it. */
  harmless?: string;
  /** It is guarded only where it would run unasked, which keeps the rules few. */
  isRare: boolean;
  example: string;
}

/** Files that must not be read or changed unasked. */
export interface FileUse {
  kind: 'read' | 'edit';
  /** It starts at the project, at `~` or at the root. A folder covers all that is in it. */
  glob: string;
  /** Set for reading by a command: the text by which an argument names such a file. */
  named?: string;
  isRare: boolean;
  example: string;
}

export type Use = CommandUse | FileUse;

export function exampleOf(use: Use): Action {
  if (use.kind === 'shell') return { kind: 'shell', command: use.example };
  if (use.named !== undefined) return { kind: 'shell', command: `cat ${use.example}` };
  return { kind: use.kind, path: use.example };
}

export interface GuardRule extends Addition {
  verdict: 'ask' | 'deny';
  /** Actions that it is meant to stop. It is needless where other guards stop them all. */
  samples: Action[];
  /** A harmless command that it asks about too. It is left out where that would be refused. */
  harmless?: string;
}

export interface GuardOrder {
  /** Of the protection. */
  name: string;
  verdict: 'ask' | 'deny';
  scope: GuardScope;
  /** The file that the rules go into. */
  source: Source;
}

/** What another file needs, so that the agent loads the file of the guards. */
export interface Loader {
  /** Relative to the project. */
  file: string;
  additions: Addition[];
}

export interface Protector {
  /** The file for the guards: absolute, or relative to the project. None if it has no guards. */
  file(scope: GuardScope, machine: Machine, policy: Policy): string | undefined;
  /** In the order in which they are tried. It leaves out what it cannot say. */
  rules(uses: readonly Use[], order: GuardOrder): GuardRule[];
  /** Nothing, where the agent loads that file already. */
  loader?(guards: Source, policy: Policy): Loader | undefined;
  /** Whether its rules can refuse there. Otherwise they ask. */
  refuses(scope: GuardScope): boolean;
  /** Why its rules cannot stop every such action. */
  limit(action: Action, scope: GuardScope): string;
  /** What `decide` takes for granted with this policy, and a person should know. */
  proviso?(policy: Policy): string | undefined;
  /** Its answer to `fetch` is whether a command in its sandbox can reach the network. */
  fetchesByCommand?: boolean;
}

export const commandsAmong = (uses: readonly Use[]): CommandUse[] =>
  uses.filter((use) => use.kind === 'shell');

/** The files that must not be named in a command that reads. */
export const namedFilesAmong = (uses: readonly Use[]): (FileUse & { named: string })[] =>
  uses.filter((use): use is FileUse & { named: string } => 'named' in use && !!use.named);
