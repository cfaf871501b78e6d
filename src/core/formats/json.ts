// jsonc-parser's own parser cannot pause, and `~/.claude.json` has megabytes. So the tree is built
// here, and a test holds it against that parser's, for broken texts too.
import { type Steps, finish } from '../base/steps.ts';
import { type Listener, Tokens } from './json-tokens.ts';
import { type Fault, MAX_DEPTH, Node, type Parsed, type Span, faultAt, tooDeepAt } from './tree.ts';

/** What a reader of JSON puts up with. */
export interface Dialect {
  comments: boolean;
  trailingCommas: boolean;
  /** The file may be a list, which then stands under this key of a root that it does not spell. */
  listKey?: string;
  /**
   * The keys that lead to long lists which no one reads, with `*` for any key. Each is checked and
   * emptied at once, since their items would make every garbage collection long.
   */
  unread?: readonly string[];
}

const BRACKETS = {
  object: { closer: '}', missing: 'a closing brace is missing' },
  array: { closer: ']', missing: 'a closing bracket is missing' },
} as const;
type Container = keyof typeof BRACKETS;

const NO_VALUE = 'a value is missing';
const COMMENT = 'comments are not allowed in this file';
const TRAILING_COMMA = 'a comma before a closing bracket is not allowed in this file';

/** How many characters are read between two pauses. */
const STEP_LENGTH = 10_000;

/** Whether a more tolerant dialect would put up with the fault. */
export const isLax = ({ cause }: Fault): boolean =>
  cause === 'comment' || cause === 'trailing-comma';

class TooDeep extends Error {}

export const parseJson = (text: string, dialect: Dialect): Parsed =>
  finish(parsingJson(text, dialect));

/**
 * Reads as much as VS Code's own tolerant parser would, and names the first thing that the dialect
 * forbids.
 */
export function* parsingJson(text: string, dialect: Dialect): Steps<Parsed> {
  const builder = new TreeBuilder(text, dialect);
  let root: Node | undefined;
  try {
    root = yield* builder.document();
  } catch (error) {
    if (!(error instanceof TooDeep)) throw error;
    return { fault: builder.fault };
  }

  const { fault } = builder;
  if (root?.kind === 'array' && dialect.listKey !== undefined) {
    const holder = new Node('object', root.span);
    holder.set(dialect.listKey, root.span, root);
    return { root: holder, fault };
  }
  if (root && root.kind !== 'object') {
    return { fault: fault ?? faultAt(root.span.start, 'the file must hold one JSON object') };
  }
  return { root, fault };
}

class TreeBuilder implements Listener {
  fault?: Fault;
  private readonly tokens: Tokens;
  private pauseAt = STEP_LENGTH;

  constructor(
    private readonly text: string,
    private readonly dialect: Dialect,
  ) {
    this.tokens = new Tokens(text, this);
  }

  *document(): Steps<Node | undefined> {
    const { tokens } = this;
    if (tokens.next() === 'end') return undefined;

    const root = this.scalar() ?? (yield* this.container(0, this.dialect.unread));
    if (!root) this.onSlip(NO_VALUE);
    else if (tokens.kind !== 'end') this.onSlip('there is text after the end of the JSON');
    return root;
  }

  onComment(): void {
    if (this.dialect.comments) return;
    this.fault ??= { span: this.tokens.span, message: COMMENT, cause: 'comment' };
  }

  onSlip(cause: string): void {
    if (this.fault) return;
    const { start } = this.tokens;
    const lastCharacter = this.text.trimEnd().length - 1;
    this.fault = faultAt(Math.min(start, lastCharacter), plainerCause(this.text, start) ?? cause);
  }

  private scalar(): Node | undefined {
    const { scalar, span } = this.tokens;
    if (scalar === undefined) return undefined;
    this.tokens.next();
    return new Node('scalar', span, scalar);
  }

  /** The object or list that begins here, if one does. `unread` counts from it. */
  private *container(depth: number, unread: Dialect['unread']): Steps<Node | undefined> {
    const { tokens } = this;
    if (tokens.kind !== '{' && tokens.kind !== '[') return undefined;
    if (depth >= MAX_DEPTH) {
      this.fault = tooDeepAt(tokens.start);
      throw new TooDeep();
    }
    const kind = tokens.kind === '{' ? 'object' : 'array';
    const node = new Node(kind, tokens.span);
    tokens.next();

    for (let isFirst = true; this.reachEntry(kind, isFirst); isFirst = false) {
      const key = kind === 'object' ? this.key() : undefined;
      const lacksKey = kind === 'object' && !key;
      const value = lacksKey
        ? undefined
        : (this.scalar() ?? (yield* this.container(depth + 1, keysBelow(key?.name, unread))));
      if (!value) this.skipEntry(kind);
      else if (key) node.set(key.name, key.span, value);
      else node.push(value);

      if (tokens.start < this.pauseAt) continue;
      this.pauseAt = tokens.start + STEP_LENGTH;
      yield;
    }
    this.close(node, kind);
    if (unread?.length === 0) node.empty();
    return node;
  }

  /** Moves past the comma before an entry. False if there is no more. */
  private reachEntry(container: Container, isFirst: boolean): boolean {
    const { tokens } = this;
    const { closer } = BRACKETS[container];
    if (tokens.kind === closer || tokens.kind === 'end') return false;
    if (tokens.kind !== ',') {
      if (!isFirst) this.onSlip('a comma is missing');
      return true;
    }

    if (isFirst) this.onSlip(NO_VALUE);
    const comma = tokens.start;
    if (tokens.next() !== closer) return true;
    if (!this.dialect.trailingCommas) {
      this.fault ??= { ...faultAt(comma, TRAILING_COMMA), cause: 'trailing-comma' };
    }
    return false;
  }

  /** A key with its colon. */
  private key(): { name: string; span: Span } | undefined {
    const { tokens } = this;
    if (tokens.kind !== 'string') {
      this.onSlip('a key in double quotes is missing');
      return undefined;
    }
    const key = { name: tokens.string, span: tokens.span };
    if (tokens.next() !== ':') {
      this.onSlip('a colon is missing');
      return undefined;
    }
    tokens.next();
    return key;
  }

  private skipEntry(container: Container): void {
    this.onSlip(NO_VALUE);
    const stops = [',', BRACKETS[container].closer, 'end'];
    while (!stops.includes(this.tokens.kind)) this.tokens.next();
  }

  private close(node: Node, container: Container): void {
    const { tokens } = this;
    node.span.end = tokens.span.end;
    if (tokens.kind === 'end') this.onSlip(BRACKETS[container].missing);
    else tokens.next();
  }
}

/** The rest of the keys, if the first is this one. */
function keysBelow(key: string | undefined, keys: Dialect['unread']): Dialect['unread'] {
  if (key === undefined || !keys) return undefined;
  return keys[0] === key || keys[0] === '*' ? keys.slice(1) : undefined;
}

function plainerCause(text: string, offset: number): string | undefined {
  if (text.startsWith('<<<<<<<', offset)) return 'a merge conflict is not resolved';
  if (/[“”‘’]/.test(text.charAt(offset))) return 'a typographic quote stands in place of "';
  return undefined;
}
