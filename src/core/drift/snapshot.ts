// A source as a baseline stores it: only the parts that hold grants, and no secret.
import { type Node, type Plain, valuesOf } from '../formats/tree.ts';
import { withoutSecret } from '../model/server.ts';
import type { Source } from '../model/source.ts';
import { findSecrets, isSecretName } from '../secrets/detect.ts';
import { HIDDEN, hideSecrets } from '../secrets/mask.ts';

const VALUE_TABLES = /^(env|environment|headers|http_headers)$/;
const COMMAND_LISTS = /^(args|command|pattern|notify)$/;
/** Clients let a server have settings of any name, so beside its grants only these are kept. */
const SERVER_KEYS = /^(name|type|command|path|args|url|serverUrl|httpUrl|cwd|envFile|tools)$/;

/** The words before this one, if it is a word of a command, or one of the choices for such a word. */
function wordsBefore(node: Node): string[] | undefined {
  const item = node.parent?.parent?.key === 'pattern' ? node.parent : node;
  const list = item.parent;
  if (list?.kind !== 'array' || !COMMAND_LISTS.test(list.key ?? '')) return undefined;
  const index = list.items.indexOf(item);
  const program = list.key === 'args' ? valuesOf(list.parent?.get('command')) : [];
  return [
    ...program,
    ...list.items
      .slice(Math.max(0, index - 20), index)
      .map((each) => each.string ?? each.items[0]?.string ?? ''),
  ];
}

/** `text` as it is masked where it stands between `lead` and `tail`. */
function hiddenAmid(lead: string, text: string, tail = ''): string {
  const [before, line] = [hideSecrets(lead), hideSecrets(lead + text + tail)];
  return line.startsWith(before) && line.endsWith(tail)
    ? line.slice(before.length, line.length - tail.length)
    : hideSecrets(text);
}

/** A secret is known by what stands before it. */
function hiddenText(node: Node, text: string): string {
  const earlier = wordsBefore(node);
  if (!earlier) return hiddenAmid(`${node.key ?? ''}: `, text);
  const isScript = /^-([a-z]*c|command)$/i.test(earlier.at(-1) ?? '');
  const word = hiddenAmid(
    "'",
    hideSecrets(isScript ? text : withoutSecret(text, earlier.at(-1))),
    "'",
  );
  return hiddenAmid(earlier.map((each) => `${each} `).join(''), word);
}

export function snapshotOf({ root, grants, secrets }: Source): Plain {
  const [whole, leading] = [new Set<Node>(), new Set<Node>()];
  for (const { node } of grants) {
    whole.add(node);
    for (let above: Node | undefined = node; above; above = above.parent) {
      leading.add(above);
      // An item of a list, such as a hook or a policy rule, makes sense only with its other keys.
      if (above.parent?.kind === 'array') whole.add(above);
    }
  }
  const servers = new Set(grants.flatMap(({ role, node }) => (role === 'server' ? node : [])));
  const secretAt = new Set(secrets.map(({ span }) => `${span.start} ${span.end}`));
  // The examples of a Codex rule could hold a secret, and decide nothing.
  const matters = (node: Node): boolean =>
    !/^(match|not_match|justification)$/.test(node.key ?? '') || !node.parent?.get('function');

  const copy = (node: Node, inWhole: boolean, inValues: boolean): Plain => {
    const keepsAll = inWhole || whole.has(node);
    // Without its `type`, a status line would make the baseline a file that the agent drops.
    const children = node.children.filter(
      (child) => (keepsAll || leading.has(child) || child.key === 'type') && matters(child),
    );
    const isServer = servers.has(node);
    // A server or one of its tools may itself be named `env`.
    const hides =
      inValues || (VALUE_TABLES.test(node.key ?? '') && !isServer && node.parent?.key !== 'tools');
    const isForeign = (child: Node): boolean =>
      isServer &&
      !leading.has(child) &&
      !SERVER_KEYS.test(child.key ?? '') &&
      typeof child.value !== 'boolean';
    if (node.kind === 'array') return children.map((child) => copy(child, keepsAll, hides));
    if (node.kind === 'object') {
      return Object.fromEntries(
        children.map((child) => [
          hideSecrets(child.key ?? ''),
          copy(child, keepsAll, hides || isForeign(child)),
        ]),
      );
    }
    if (inValues || (hides && !whole.has(node))) return HIDDEN;
    // The finding for a secret in a key, or among a hook's arguments, points here too.
    const isSecret =
      secretAt.has(`${node.label.start} ${node.label.end}`) &&
      !(node.key === 'command' && node.parent?.get('args')) &&
      findSecrets(node.key ?? '').length === 0;
    if (node.string === undefined) {
      return isSecret && typeof node.value === 'number' ? HIDDEN : (node.value ?? null);
    }
    const text = hiddenText(node, node.string);
    return (text === node.string && isSecret) || (isSecretName(node.key ?? '') && !whole.has(node))
      ? HIDDEN
      : text;
  };
  return root && leading.has(root) ? copy(root, false, false) : {};
}
