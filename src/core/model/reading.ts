import { extended } from '../base/collections.ts';
import { memoize } from '../base/memo.ts';
import type { Risk } from '../base/risk.ts';
import { nearest } from '../base/wording.ts';
import { type Node, type Scalar, type Span, valuesOf } from '../formats/tree.ts';
import { findSecrets } from '../secrets/detect.ts';
import { HIDDEN, type Masked, mask } from '../secrets/mask.ts';
import { hasOnlyStandIns, isStandIn } from '../secrets/stand-ins.ts';
import type {
  Category,
  Grant,
  List,
  ProgramGrant,
  RuleGrant,
  Switch,
  Target,
  Verdict,
} from './grant.ts';
import type { Server } from './server.ts';
import type { Outcome, Source } from './source.ts';

type Shared = Partial<
  Pick<
    Grant,
    | 'ignored'
    | 'folder'
    | 'owner'
    | 'offer'
    | 'persona'
    | 'span'
    | 'category'
    | 'identity'
    | 'unit'
    | 'holder'
    | 'stored'
    | 'guest'
  >
> &
  Pick<ProgramGrant, 'inline'>;
type ProgramFields = Partial<
  Pick<ProgramGrant, 'concern' | 'startedBy' | 'occasion' | 'finePrint'>
>;
type RuleFields<R> = Shared &
  Omit<RuleGrant<R>, keyof Grant | 'targets'> & {
    key: string;
    text: string;
    targets?: readonly Target[];
  };

const CATEGORIES: Record<Target['kind'], Category> = {
  shell: 'terminal',
  fetch: 'url',
  read: 'file',
  edit: 'file',
  mcp: 'mcp',
};

/** Many files repeat the same rules. */
const maskUsual = memoize(mask);
const USUAL_LENGTH = 200;

/** For masked text. Whether a secret needed quotes must not tell two grants apart. */
export const comparable = (masked: string): string =>
  masked.includes(HIDDEN) ? masked.replaceAll("'", '') : masked;

const keysIn = memoize((dotted) => dotted.split('.'));

export const at = (root: Node | undefined, dotted: string): Node | undefined =>
  root?.get(...keysIn(dotted));

/** The nodes at those of the keys that a table has. */
export const membersAt = (table: Node, keys: readonly string[]): Node[] =>
  keys.flatMap((key) => at(table, key) ?? []);

/** Words that show a key was meant to guard, with common slips for "deny". */
const GUARDING_WORD =
  /den+(y|ied)|dney|forbid|exclude|disable|disallow|block|\bask|confirmation|read-only|core_?tools|hooks\b|enabled false/i;
/** A key that people use for a remark, such as `$schema`, `_note` or `//`. */
const REMARK_KEY = /^([$_#]|\/\/|comment)/;
export const isRemark = (key: string): boolean => REMARK_KEY.test(key);

function isMeantToGuard(node: Node): boolean {
  const value =
    node.kind === 'scalar'
      ? JSON.stringify(node.value)
      : JSON.stringify(node.plain()).slice(0, 2000);
  return GUARDING_WORD.test(`${node.key} ${value}`);
}

/** Collects what a reader finds in one source. All text is masked here, and in no reader. */
export class Reading<R> {
  constructor(
    readonly source: Source,
    private readonly shared: Shared = {},
  ) {}

  /** A reading whose grants all have these fields. */
  with(shared: Shared): Reading<R> {
    return new Reading(this.source, extended(this.shared, shared));
  }

  rule(node: Node, effect: Verdict, fields: RuleFields<R>): void {
    const { targets = [], key, text, dead } = fields;
    const usualCategory = targets[0] ? CATEGORIES[targets[0].kind] : 'other';
    const { source } = this;
    const shown = this.masked(node, text);
    const identity = this.identityOf(`${effect} ${key}`, shown, fields.identity);

    // Rules are by far the most grants, and the fields of a literal take the least room.
    const grant: RuleGrant = {
      role: 'rule',
      effect,
      source,
      node,
      span: node.label,
      key,
      text: shown,
      identity,
      category: usualCategory,
      targets,
      rule: fields.rule,
    };
    Object.assign(grant, this.shared, fields);
    grant.text = shown;
    grant.identity = identity;
    grant.targets = targets;
    source.grants.push(grant);
    if (dead) {
      this.slip(fields.span ?? node.label, effect === 'allow' ? 'low' : 'medium', text, dead);
    }
  }

  switch(
    node: Node | undefined,
    row: Switch,
    value: Scalar | undefined = node?.value,
    fields: Shared = {},
  ): void {
    if (!node || value === undefined) return;
    const isShown = node.kind === 'scalar' && fields.stored === undefined;
    const written = isShown ? JSON.stringify(node.value) : String(value);
    const text = `${node.path.join('.')} = ${written}`;
    this.source.grants.push({
      ...this.common(node, row.key, text, row.category ?? 'mode', String(value)),
      ...fields,
      role: 'switch',
      effect: 'setting',
      row,
      value,
    });
  }

  /** Reads each row's key, if it holds one of the row's values. */
  switches(root: Node | undefined, rows: readonly Switch[]): void {
    for (const row of rows) {
      const node = at(root, row.key);
      if (node?.value !== undefined && row.order.includes(node.value)) this.switch(node, row);
    }
  }

  entry(node: Node, row: List, value: string, finePrint?: string): void {
    this.source.grants.push({
      ...this.common(node, row.key, `${row.key}: ${value}`, row.category ?? 'mode'),
      finePrint: finePrint && mask(finePrint),
      role: 'entry',
      effect: 'setting',
      row,
      value,
    });
  }

  lists(root: Node | undefined, rows: readonly List[]): void {
    for (const row of rows) {
      const list = at(root, row.key);
      this.marker(list, row.key);
      for (const item of list?.strings ?? []) this.entry(item, row, item.value);
    }
  }

  limit(node: Node | undefined, key: string, category: Category, members = valuesOf(node)): void {
    if (!node) return;
    const shown = members.join(', ') || 'none';
    this.source.grants.push({
      ...this.common(node, key, `${key}: ${shown}`, category),
      role: 'limit',
      effect: 'setting',
      members,
    });
  }

  server(node: Node, server: Server, text: string, identity: string): void {
    this.source.grants.push({
      ...this.common(node, 'server', text, 'mcp', identity, false),
      owner: server.name,
      role: 'server',
      effect: 'setting',
      server,
    });
  }

  program(
    node: Node | undefined,
    trigger: string,
    command = node?.string,
    fields: ProgramFields = {},
  ): void {
    if (node && command?.trim()) {
      this.source.grants.push({
        ...this.common(node, trigger, `${trigger}: ${command}`, 'hook'),
        ...fields,
        role: 'program',
        effect: 'setting',
        trigger,
        command,
      });
    }
  }

  marker(node: Node | undefined, key: string): void {
    if (!node) return;
    const identity = node.kind === 'scalar' ? String(node.value) : node.kind;
    this.source.grants.push({
      ...this.common(node, key, key, 'other', identity),
      role: 'marker',
      effect: 'setting',
    });
  }

  problem(node: Node, message: string, outcome: Outcome = this.source.kind.onFault): void {
    this.source.problems.push({ span: node.label, message, outcome });
  }

  slip(span: Span, risk: Risk, title: string, detail: string, safer?: string): void {
    this.source.slips.push({ span, risk, title, detail, safer, folder: this.shared.folder });
  }

  /** A key that the agent ignores. It matters more if it was meant to guard. */
  ignoredKey(node: Node, detail: string, safer?: string): void {
    this.source.slips.push({
      span: node.keySpan ?? node.span,
      risk: isMeantToGuard(node) ? 'medium' : 'low',
      title: node.path.join('.'),
      detail,
      safer,
      folder: this.shared.folder,
      keys: node.path,
    });
  }

  /** Reports members that look like a slip for a known key, or any unknown one if `closed`. */
  misspelt(table: Node | undefined, known: readonly string[], closed = false): void {
    for (const [key, member] of table?.members ?? []) {
      if (known.includes(key) || isRemark(key)) continue;
      const meant = nearest(key, known, key.length > 8 ? 2 : 1);
      if (meant ?? closed) {
        this.ignoredKey(
          member,
          `${this.source.agent.name} does not know this key, and ignores it`,
          meant && `spell it ${meant}`,
        );
      }
    }
  }

  /** Reports the members that a later one with the same key replaces. */
  duplicates(...nodes: (Node | undefined)[]): void {
    for (const hidden of nodes.map((node) => node?.hides)) {
      if (hidden && hidden.children.length > 0) {
        this.ignoredKey(
          hidden,
          'the same key comes again below, and only the last one counts',
          'merge the two',
        );
      }
    }
  }

  /** Its value is never shown, since we cannot tell what in it is secret. */
  notAudited(node: Node, detail: string, title = node.path.join('.')): void {
    const span = node.keySpan ?? node.label;
    this.source.blindSpots.push({ node, span, title, detail, folder: this.shared.folder });
  }

  secret(node: Node, place: string): void {
    const { folder, owner: server } = this.shared;
    // One credential speaks for all of a login file, whose others may be real.
    const standsIn = !this.source.kind.isLogin && isStandIn(node.string ?? '');
    this.source.secrets.push({ span: node.label, place, folder, server, isStandIn: standsIn });
  }

  private common(
    node: Node,
    key: string,
    raw: string,
    category: Category,
    identity?: string,
    findsSecrets = true,
  ): Omit<RuleGrant, 'role' | 'effect' | 'targets'> {
    const text = this.masked(node, raw, findsSecrets);
    return {
      source: this.source,
      node,
      span: node.label,
      key,
      text,
      category,
      ...this.shared,
      identity: this.identityOf(key, text, identity),
    };
  }

  /** Notes a secret that it hides. */
  private masked(node: Node, raw: string, findsSecrets = true): Masked {
    const text = raw.length < USUAL_LENGTH ? maskUsual(raw) : mask(raw);
    if (findsSecrets && text !== raw && findSecrets(raw).length > 0) {
      this.source.secrets.push({
        span: node.label,
        place: text,
        folder: this.shared.folder,
        isStandIn: hasOnlyStandIns(raw),
      });
    }
    return text;
  }

  /** A grant is known by its text, unless its reader has `given` another spelling. */
  private identityOf(key: string, text: Masked, given: string | undefined): string {
    const { folder = '', owner = '' } = this.shared;
    const spelling = given === undefined ? text : mask(given);
    return [key, folder, owner, comparable(spelling)].join('\n');
  }
}
