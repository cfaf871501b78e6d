// The shapes of values in our settings. Each checks a value, and says the same as JSON Schema.
import { didYouMean } from '../../base/wording.ts';
import type { Node } from '../../formats/tree.ts';

export interface Complaint {
  node: Node;
  message: string;
}

export interface Shape {
  schema: object;
  /** What is wrong with a value. Nothing, if it fits. */
  check(node: Node): Complaint[];
  /** Whether the value says so little that it counts as left out. */
  isEmpty?(node: Node): boolean;
}

export interface Field {
  shape: Shape;
  description?: string;
  /** Makes the field required, and is the complaint where it is left out. */
  ifMissing?: string;
}

const nameOf = (node: Node): string => node.key ?? `each entry of ${node.parent?.key}`;

function checkName(node: Node, name: string, what: string, known: readonly string[]): Complaint[] {
  if (known.includes(name)) return [];
  return [{ node, message: `unknown ${what} "${name}".${didYouMean(name, known)}` }];
}

export const unknownKeys = (node: Node, known: readonly string[]): Complaint[] =>
  node.children.flatMap((member) => checkName(member, member.key ?? '', 'setting', known));

function checkText(node: Node): Complaint[] {
  if (node.string !== undefined) return [];
  return [{ node, message: `${nameOf(node)} must be a string` }];
}

export const text: Shape = { schema: { type: 'string' }, check: checkText };

export const nonBlankText: Shape = {
  schema: { type: 'string', pattern: '\\S' },
  check: checkText,
  isEmpty: (node) => node.string?.trim() === '',
};

/** Text of some form. `what` describes that form to a person. */
export const textLike = (form: RegExp, what: string): Shape => ({
  schema: { type: 'string', pattern: form.source },
  check: (node) =>
    form.test(node.string ?? '') ? [] : [{ node, message: `${nameOf(node)} must be ${what}` }],
});

export const listOf = (shape: Shape): Shape => ({
  schema: { type: 'array', items: shape.schema },
  check: (node) =>
    node.kind === 'array'
      ? node.items.flatMap((item) => shape.check(item))
      : [{ node, message: `${nameOf(node)} must be a list` }],
});

/** Text that is only shown. Another value does no harm, so only the editor objects to it. */
export const remark: Shape = { schema: { type: 'string' }, check: () => [] };

export const oneOf = (what: string, known: readonly string[]): Shape => ({
  schema: { enum: known },
  check: (node) =>
    node.string === undefined ? checkText(node) : checkName(node, node.string, what, known),
});

/** One value, or a list of them. */
export const oneOrMore = (shape: Shape): Shape => ({
  schema: { oneOf: [shape.schema, { type: 'array', minItems: 1, items: shape.schema }] },
  check(node) {
    const values = node.kind === 'array' ? node.items : [node];
    return values.flatMap((value) => shape.check(value)).slice(0, 1);
  },
  isEmpty: (node) => node.strings.length === 0,
});

/** An object with these fields and no others. `hints` are further keywords for the editor. */
export function table(fields: Record<string, Field>, hints: object = {}): Shape {
  const entries = Object.entries(fields);
  const properties = entries.map(([key, { description, shape }]): [string, object] => [
    key,
    { description, ...shape.schema },
  ]);

  return {
    schema: {
      type: 'object',
      additionalProperties: false,
      required: entries.filter(([, field]) => field.ifMissing).map(([key]) => key),
      ...hints,
      properties: Object.fromEntries(properties),
    },
    check(node) {
      if (node.kind !== 'object') return [{ node, message: `${nameOf(node)} must be an object` }];

      // A misspelt key is the likely cause of a missing one.
      const unknown = unknownKeys(node, Object.keys(fields));
      if (unknown.length > 0) return unknown;

      return entries.flatMap(([key, field]) => checkField(node, key, field)).slice(0, 1);
    },
  };
}

function checkField(owner: Node, key: string, { shape, ifMissing }: Field): Complaint[] {
  const value = owner.get(key);
  const isMissing = !value || shape.isEmpty?.(value);
  if (isMissing && ifMissing) return [{ node: owner, message: ifMissing }];
  return value ? shape.check(value) : [];
}

/** An object whose `kind` says which strings it needs. `ifNoKind` is the complaint without one. */
export function byKind(fieldsByKind: Record<string, readonly string[]>, ifNoKind: string): Shape {
  const knownKind = oneOf('kind', Object.keys(fieldsByKind));
  const variants = Object.entries(fieldsByKind).map(([kind, fields]) => ({
    required: ['kind', ...fields],
    properties: {
      kind: { const: kind },
      ...Object.fromEntries(fields.map((field) => [field, text.schema])),
    },
  }));

  return {
    schema: { type: 'object', oneOf: variants },
    check(node) {
      const kind = node.get('kind');
      if (!kind) return [{ node, message: ifNoKind }];

      const fields = new Map(Object.entries(fieldsByKind)).get(kind.string ?? '');
      if (!fields) return knownKind.check(kind);

      const missing = fields.find((field) => !node.get(field)?.string);
      if (!missing) return [];

      const unknown = unknownKeys(node, ['kind', ...fields]);
      if (unknown.length > 0) return unknown;
      return [{ node, message: `this ${nameOf(node)} needs a ${missing}` }];
    },
  };
}
