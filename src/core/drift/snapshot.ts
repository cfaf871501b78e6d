// A source as a baseline stores it: only the parts that hold grants, and no secret.
import { wordSet } from '../base/collections.ts';
import type { Node, Plain, Scalar, Span } from '../formats/tree.ts';
import type { Source } from '../model/source.ts';
import { findSecrets } from '../secrets/detect.ts';
import { HIDDEN, hideSecrets } from '../secrets/mask.ts';
import { isSecretName } from '../secrets/names.ts';
import { hiddenText } from './hidden-text.ts';

/** Tables of which only the keys are kept. */
const VALUE_TABLES = wordSet('env environment headers http_headers');
/** Clients let a server have settings of any name, so beside its grants only these are kept. */
const SERVER_KEYS = wordSet('name type command path args url serverUrl httpUrl cwd envFile tools');
/** The notes on a Codex rule could hold a secret, and decide nothing. */
const RULE_NOTES = wordSet('match not_match justification');

/** What the reader found in the source, by node. */
interface Marks {
  /** Kept with all that is in them. */
  whole: Set<Node>;
  /** The nodes of the grants, and all above them. */
  leading: Set<Node>;
  servers: Set<Node>;
  secretSpans: Set<string>;
  /** What stands in for a value. */
  stored: Map<Node, Scalar>;
}

/** What a node takes over from those above it. */
interface Inherited {
  keepsAll: boolean;
  hidesValues: boolean;
}

const spanKey = ({ start, end }: Span): string => `${start} ${end}`;

export function snapshotOf(source: Source): Plain {
  if (source.launches.length > 0) return { launches: source.launches.map(snapshotOf) };
  const marks = marksOf(source);
  if (!source.root || !marks.leading.has(source.root)) return {};
  return copy(source.root, { keepsAll: false, hidesValues: false }, marks);
}

function marksOf({ grants, secrets }: Source): Marks {
  const whole = new Set<Node>();
  const leading = new Set<Node>();
  const servers = new Set<Node>();
  const stored = new Map<Node, Scalar>();
  for (const { role, node, stored: standIn } of grants) {
    if (standIn !== undefined) stored.set(node, standIn);
    whole.add(node);
    if (role === 'server') servers.add(node);
    for (let above: Node | undefined = node; above; above = above.parent) {
      leading.add(above);
      // An item of a list, such as a hook or a policy rule, makes sense only with its other keys.
      if (above.parent?.kind === 'array') whole.add(above);
    }
  }
  const secretSpans = new Set(secrets.map(({ span }) => spanKey(span)));
  return { whole, leading, servers, secretSpans, stored };
}

function copy(node: Node, above: Inherited, marks: Marks): Plain {
  const standIn = marks.stored.get(node);
  if (standIn !== undefined) return standIn;
  if (node.kind === 'scalar') return above.hidesValues ? HIDDEN : copyValue(node, marks);

  const keepsAll = above.keepsAll || marks.whole.has(node);
  const hidesValues = above.hidesValues || isValueTable(node, marks);
  const children = node.children.filter((child) => isKept(child, keepsAll, marks));
  if (node.kind === 'array') {
    return children.map((child) => copy(child, { keepsAll, hidesValues }, marks));
  }

  const isServer = marks.servers.has(node);
  const members = children.map((child): [string, Plain] => {
    const hides = hidesValues || (isServer && isForeignSetting(child, marks));
    return [hideSecrets(child.key ?? ''), copy(child, { keepsAll, hidesValues: hides }, marks)];
  });
  return Object.fromEntries(members);
}

function isKept(node: Node, keepsAll: boolean, { leading }: Marks): boolean {
  if (RULE_NOTES.has(node.key ?? '') && node.parent?.get('function')) return false;
  // Without its `type`, a status line would make the baseline a file that the agent drops.
  return keepsAll || leading.has(node) || node.key === 'type';
}

/** A server or one of its tools may itself be named `env`, and `autoMode.environment` is prose. */
const isValueTable = (node: Node, { servers }: Marks): boolean =>
  VALUE_TABLES.has(node.key ?? '') &&
  !servers.has(node) &&
  !['tools', 'autoMode'].includes(node.parent?.key ?? '');

/** A setting of a server that we know nothing about, and that could hold a secret. */
const isForeignSetting = (node: Node, { leading }: Marks): boolean =>
  !leading.has(node) && !SERVER_KEYS.has(node.key ?? '') && typeof node.value !== 'boolean';

function copyValue(node: Node, marks: Marks): Scalar {
  const isGrant = marks.whole.has(node);
  if (!isGrant && isValueTable(node, marks)) return HIDDEN;

  const { key = '', value = null } = node;
  if (typeof value === 'number') return holdsSecret(node, marks) ? HIDDEN : value;
  if (typeof value !== 'string') return value;
  if (!isGrant && isSecretName(key)) return HIDDEN;

  // Where the reader found a secret that masking does not, all of the value goes.
  const text = hiddenText(node, value);
  return text === value && holdsSecret(node, marks) ? HIDDEN : text;
}

function holdsSecret(node: Node, { secretSpans }: Marks): boolean {
  if (!secretSpans.has(spanKey(node.label))) return false;
  // The finding for a secret among a hook's arguments, or in a key, points at this node too.
  if (node.key === 'command' && node.parent?.get('args')) return false;
  return findSecrets(node.key ?? '').length === 0;
}
