/** UTF-16 offsets into a source's text. */
export interface Span {
  start: number;
  end: number;
}

export type Scalar = string | number | boolean | null;
export type Plain = Scalar | Plain[] | { [key: string]: Plain };

export const MAX_DEPTH = 100;
export const START: Span = { start: 0, end: 0 };

const NO_MEMBERS: ReadonlyMap<string, Node> = new Map();
const NO_ITEMS: readonly Node[] = [];

/** A value of any format, with its place in the text. */
export class Node {
  parent?: Node;
  key?: string;
  keySpan?: Span;
  /** The earlier member with the same key, which this one hides. */
  hides?: Node;
  /** The stretches of text that spell a TOML table, which need not be adjacent. */
  stretches?: Span[];
  private list?: Node[];
  private map?: Map<string, Node>;

  constructor(
    readonly kind: 'object' | 'array' | 'scalar',
    public span: Span,
    readonly value?: Scalar,
  ) {}

  get items(): readonly Node[] {
    return this.list ?? NO_ITEMS;
  }

  get members(): ReadonlyMap<string, Node> {
    return this.map ?? NO_MEMBERS;
  }

  get children(): readonly Node[] {
    return this.kind === 'array' ? this.items : [...this.members.values()];
  }

  get string(): string | undefined {
    return typeof this.value === 'string' ? this.value : undefined;
  }

  /** The string items of a list, or a lone string. */
  get strings(): StringNode[] {
    return (this.kind === 'array' ? this.items : [this]).filter(isString);
  }

  /** Key and value together. */
  get extent(): Span {
    if (!this.keySpan) return this.span;
    return {
      start: Math.min(this.keySpan.start, this.span.start),
      end: Math.max(this.keySpan.end, this.span.end),
    };
  }

  /** What to underline: the whole of a short entry, the key of a nested one. */
  get label(): Span {
    return this.kind === 'scalar' ? this.extent : (this.keySpan ?? this.span);
  }

  /** The keys from the root down to this node. List positions are left out, since they shift. */
  get path(): string[] {
    const above = this.parent?.path ?? [];
    return this.key === undefined ? above : [...above, this.key];
  }

  get(...keys: string[]): Node | undefined {
    return keys.reduce<Node | undefined>((node, key) => node?.map?.get(key), this);
  }

  /** Of two members with one key the last wins, as in `JSON.parse`. */
  set(key: string, keySpan: Span, member: Node): Node {
    this.map ??= new Map();
    member.parent = this;
    member.key = key;
    member.keySpan = keySpan;
    member.hides = this.map.get(key);
    this.map.set(key, member);
    return member;
  }

  push(item: Node): Node {
    item.parent = this;
    this.list ??= [];
    this.list.push(item);
    return item;
  }

  drop(child: Node): void {
    if (child.key === undefined) this.list = this.items.filter((item) => item !== child);
    else this.map?.delete(child.key);
  }

  /** Frees what is in it. It keeps its own place, which edits beside it go by. */
  empty(): void {
    this.list = undefined;
    this.map = undefined;
  }

  plain(): Plain {
    if (this.kind === 'array') return this.items.map((item) => item.plain());
    if (this.kind === 'object') {
      return Object.fromEntries([...this.members].map(([key, member]) => [key, member.plain()]));
    }
    return this.value ?? null;
  }
}

export type StringNode = Node & { value: string };
export const isString = (node: Node | undefined): node is StringNode =>
  typeof node?.value === 'string';
export const valuesOf = (node: Node | undefined): string[] =>
  node?.strings.map(({ value }) => value) ?? [];

export interface Fault {
  span: Span;
  message: string;
  /** Set for the faults that other code treats in a way of their own. */
  cause?: 'comment' | 'trailing-comma' | 'too-deep' | 'nul-bytes';
  /** The file is past one of our limits, which are not the agent's. */
  pastLimit?: boolean;
}

export interface Parsed {
  /** Whatever could be made of the text. Absent for an empty or hopeless one. */
  root?: Node;
  fault?: Fault;
}

export const faultAt = (offset: number, message: string): Fault => ({
  span: { start: offset, end: offset + 1 },
  message,
});

export const TOO_DEEP = `nested more than ${MAX_DEPTH} levels deep`;
export const tooDeepAt = (offset: number): Fault => ({
  ...faultAt(offset, TOO_DEEP),
  cause: 'too-deep',
});

export const nulBytesAt = (span: Span): Fault => ({
  span,
  message: 'the file holds NUL bytes, so it is damaged or is not UTF-8 text',
  cause: 'nul-bytes',
});

/** A value to put into a tree, under these keys. */
export interface Addition {
  keys: readonly string[];
  value: Plain;
  /** The keys name a list, which gets the value as one more item. */
  appends?: boolean;
  /** Where the order of a table counts: the key before which it goes. */
  before?: string;
  /** A lone value where a table is needed means a table with that value under this key. */
  loneKey?: string;
}
