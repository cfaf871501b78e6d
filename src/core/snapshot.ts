// A source as a baseline stores it: only the parts that hold grants, and no secret.
import type { Node, Plain } from './formats/tree.ts';
import { withoutSecret } from './mcp/server.ts';
import { isSecretName } from './secrets/detect.ts';
import { HIDDEN, hideSecrets } from './secrets/mask.ts';
import type { Source } from './source.ts';

const VALUE_TABLES = /^(env|environment|headers|http_headers)$/;

const COMMAND_LISTS = /^(args|command|pattern|notify)$/;

/** A word of a command is a secret by what stands before it. */
function hiddenWord(node: Node, items: readonly Node[]): string {
  const earlier = items.slice(0, items.indexOf(node)).slice(-20).map((item) => item.string ?? item.items[0]?.string ?? '');
  const isScript = /^-[a-z]*c$/.test(earlier.at(-1) ?? '');
  const word = hideSecrets(isScript ? (node.string ?? '') : withoutSecret(node.string ?? '', earlier.at(-1)));
  const lead = hideSecrets(earlier.map((each) => `${each} `).join(''));
  const line = hideSecrets(`${earlier.map((each) => `${each} `).join('')}${word}`);
  return line.startsWith(lead) ? line.slice(lead.length) : word;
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
  const secretAt = new Set(secrets.map(({ span }) => `${span.start} ${span.end}`));
  // The examples of a Codex rule could hold a secret, and decide nothing.
  const matters = (node: Node): boolean => !/^(match|not_match|justification)$/.test(node.key ?? '') || !node.parent?.get('function');

  const copy = (node: Node, inWhole: boolean, inValues: boolean): Plain => {
    const keepsAll = inWhole || whole.has(node);
    const children = node.children.filter((child) => (keepsAll || leading.has(child)) && matters(child));
    const hides = inValues || (node.kind === 'object' && VALUE_TABLES.test(node.key ?? '') && !node.children.some((child) => /^(command|url|args)$/.test(child.key ?? '')));
    if (node.kind === 'array') return children.map((child) => copy(child, keepsAll, inValues));
    if (node.kind === 'object') return Object.fromEntries(children.map((child) => [hideSecrets(child.key ?? ''), copy(child, keepsAll, hides)]));
    if (inValues) return HIDDEN;
    if (node.string === undefined) return node.value ?? null;
    const text = COMMAND_LISTS.test(node.parent?.key ?? '') && node.parent?.kind === 'array' ? hiddenWord(node, node.parent.items) : hideSecrets(node.string);
    return (text === node.string && secretAt.has(`${node.label.start} ${node.label.end}`)) || (isSecretName(node.key ?? '') && !whole.has(node)) ? HIDDEN : text;
  };
  return root && leading.has(root) ? copy(root, false, false) : {};
}
