// What we know of each key of an agent's settings, as a table, and how to look a key up in it.
import { wordList } from '../base/collections.ts';
import type { Risk } from '../base/risk.ts';
import type { Node, Scalar } from '../formats/tree.ts';
import type { List, Switch } from '../model/grant.ts';

/** In every dotted key here, `*` stands for a name of the user's choice. */
interface Placed {
  key: string;
  /** Where it is written, if that is another spelling of `key`. */
  at?: string;
  /** The agent obeys it only outside a project. */
  notInProjects?: boolean;
}

export interface SwitchRow extends Switch, Placed {
  /** The place in the order of a value that is not written as one of its words. */
  meaning?: (node: Node) => Scalar | undefined;
}

/** Each item of a list, each member of a table or a lone value is one entry. */
export interface ListRow extends List, Placed {
  /** Only the members with this value are entries. */
  only?: Scalar;
  /** The whole value is one entry. */
  whole?: boolean;
  spell?: (node: Node) => string;
}

/** Only the members may be used, and everything without the key. */
export interface LimitRow extends Placed {
  /** An empty list is as none. */
  offWhenEmpty?: boolean;
}

/** A command, or a table with a `command` or `path` and its `args`. */
export type ProgramRow = Placed;

export interface KeyTable {
  switches: readonly SwitchRow[];
  lists: readonly ListRow[];
  limits: readonly LimitRow[];
  programs: readonly ProgramRow[];
  /** The keys that the agent's reader models by itself, with all that is below them. */
  readElsewhere: readonly string[];
  /** The keys that neither grant nor run anything, with all that is below them, as words. */
  harmless: string;
}

export type Row =
  | { role: 'switch'; row: SwitchRow }
  | { role: 'list'; row: ListRow }
  | { role: 'limit'; row: LimitRow }
  | { role: 'program'; row: ProgramRow };

/** One key of the table, and those below it. */
export class KnownKey {
  readonly rows: Row[] = [];
  /** Nothing below it is unknown. */
  isSettled = false;
  private members?: Map<string, KnownKey>;

  static from(table: KeyTable): KnownKey {
    const root = new KnownKey();
    const rows: Row[] = [
      ...table.switches.map((row): Row => ({ role: 'switch', row })),
      ...table.lists.map((row): Row => ({ role: 'list', row })),
      ...table.limits.map((row): Row => ({ role: 'limit', row })),
      ...table.programs.map((row): Row => ({ role: 'program', row })),
    ];
    for (const each of rows) root.settle(each.row.at ?? each.row.key).rows.push(each);
    for (const key of [...table.readElsewhere, ...wordList(table.harmless)]) root.settle(key);
    return root;
  }

  get hasMembers(): boolean {
    return this.members !== undefined;
  }

  member(name: string): KnownKey | undefined {
    return this.members?.get(name) ?? this.members?.get('*');
  }

  /** Whether the key is modelled or harmless, or is a table of which we know some keys. */
  knows([name, ...rest]: readonly string[]): boolean {
    if (name === undefined || this.isSettled) return true;
    return this.member(name)?.knows(rest) === true;
  }

  private settle(dotted: string): KnownKey {
    const key = dotted.split('.').reduce<KnownKey>((above, name) => above.add(name), this);
    key.isSettled = true;
    return key;
  }

  private add(name: string): KnownKey {
    this.members ??= new Map();
    const key = this.members.get(name) ?? new KnownKey();
    this.members.set(name, key);
    return key;
  }
}

export const keysOf = (rows: readonly { key: string }[]): string[] => rows.map(({ key }) => key);

/** A switch that is strict at `strict`, and whose other value is `!strict`. */
function toggle(strict: boolean, unset: boolean) {
  return (key: string, loosened: string, risk?: Risk): SwitchRow => ({
    key,
    order: [strict, !strict],
    unset,
    loosened,
    risk,
  });
}

/** Guards when true, and is off unless set. */
export const optInGuard = toggle(true, false);
/** Guards when true, and is on unless set. */
export const optOutGuard = toggle(true, true);
/** Grants when true, and is off unless set. */
export const optInRight = toggle(false, false);
/** Grants when true, and is on unless set. */
export const optOutRight = toggle(false, true);

/** Every host, or all of a top-level domain. */
export const ANY_HOST = /^\*+(\.\w+)?( = allow)?$/;
/** The root, the home folder, /etc, or a file of keys or of shell start-up. */
export const VITAL_PATH = /^(\/\/?|~\/?|\/\/?etc|~\/\.\w*(ssh|rc|aws))(\/?\*+)?$/;
