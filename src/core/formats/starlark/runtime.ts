// What Starlark's constructs do. Values are nodes, so that each keeps its place in the text.
import { Node, type Scalar, type Span } from '../tree.ts';
import { StarlarkError, checkDepth } from './error.ts';
import type { Token } from './tokens.ts';

/** Each built-in function, with its parameters in order. */
export type Builtins = ReadonlyMap<string, readonly string[]>;

export type Variables = Map<string, Node>;
export type Expression = (variables: Variables) => Node;
export type Statement = (variables: Variables) => void;

export interface Definition {
  parameters: { name: string; fallback?: Expression }[];
  body: Statement;
}

export interface Call {
  callee: Token;
  given: { name?: Token; value: Expression }[];
  span: Span;
}

/** `for names in list` */
export interface Loop {
  names: Token[];
  list: Expression;
}

const MAX_STEPS = 1_000_000;
/** Starlark's own functions, which we do not evaluate. */
const LIBRARY = [
  ...['all', 'any', 'bool', 'dict', 'enumerate', 'int', 'len', 'list', 'max', 'min'],
  ...['print', 'range', 'reversed', 'sorted', 'str', 'tuple', 'zip'],
];

export const scalarAt = ({ start, end }: Span, value: Scalar): Node =>
  new Node('scalar', { start, end }, value);

export function lookUp(variables: Variables, name: string, span: Span): Node {
  const value = variables.get(name);
  // The name is not quoted, since it may be a secret that lacks its quotes.
  if (!value) throw new StarlarkError(span, 'a variable here is not defined');
  return value;
}

const sizeOf = (node: Node): number => node.items.length + (node.string?.length ?? 0);

export class Runtime {
  readonly definitions = new Map<string, Definition>();
  private depth = 0;
  private steps = 0;

  /** Each call of a built-in function is added to `calls`. */
  constructor(
    private readonly builtins: Builtins,
    private readonly calls: Node,
  ) {}

  /** All work is counted, so that no file can keep us busy. */
  spend(span: Span, steps = 1): void {
    this.steps += steps;
    if (this.steps <= MAX_STEPS) return;
    throw new StarlarkError(span, `the file takes more than ${MAX_STEPS} steps to evaluate`, true);
  }

  /** One level deeper, in reading or in running. */
  nested<T>(span: Span, work: () => T): T {
    this.depth++;
    checkDepth(this.depth, span);
    const result = work();
    this.depth--;
    return result;
  }

  repeat({ names, list }: Loop, variables: Variables, turn: () => void): void {
    const over = list(variables);
    if (over.kind !== 'array') throw new StarlarkError(over.span, 'a loop needs a list');

    for (const item of over.items) {
      this.spend(over.span, names.length);
      const unpacked = names.length > 1 ? item.items : [];
      names.forEach((name, index) => variables.set(name.text, unpacked[index] ?? item));
      turn();
    }
  }

  add(left: Node, right: Node, span: Span): Node {
    this.spend(span, sizeOf(left) + sizeOf(right));
    if (left.string !== undefined && right.string !== undefined) {
      return new Node('scalar', span, left.string + right.string);
    }
    if (left.kind === 'array' && right.kind === 'array') {
      return this.listOf([...left.items, ...right.items], span);
    }
    throw new StarlarkError(span, '+ needs two strings or two lists');
  }

  /** Fills in each `{name}` of an f-string. */
  fill(template: Token, variables: Variables): Node {
    this.spend(template, template.text.length);
    const filled = template.text.replace(/\{(\w+)\}/g, (_, name: string) => {
      const value = String(lookUp(variables, name, template).value);
      this.spend(template, value.length);
      return value;
    });
    return scalarAt(template, filled);
  }

  listOf(items: readonly Node[], span: Span, depth = 0): Node {
    const list = new Node('array', span);
    for (const item of items) list.push(this.copy(item, depth + 1));
    return list;
  }

  /** A value can be used many times, and a node has one parent. */
  private copy(node: Node, depth = 0): Node {
    const length = node.string?.length ?? 0;
    this.spend(node.span, 1 + Math.floor(length / 16));
    checkDepth(depth, node.span);
    if (node.kind === 'array') return this.listOf(node.items, node.span, depth);
    return new Node('scalar', node.span, node.value);
  }

  call(call: Call, variables: Variables): Node {
    const { callee, span } = call;
    this.spend(span);

    const definition = this.definitions.get(callee.text);
    const parameters =
      definition?.parameters.map(({ name }) => name) ?? this.builtins.get(callee.text);
    if (!parameters) {
      const isValid = LIBRARY.includes(callee.text);
      throw new StarlarkError(callee, `${callee.text} is not a known function`, isValid);
    }

    const bound = this.bind(call, parameters, variables);
    if (definition) this.enter(definition, bound, variables);
    else this.calls.push(bound).set('function', callee, new Node('scalar', callee, callee.text));
    return new Node('scalar', span, null);
  }

  /** The arguments of a call, by the names of their parameters. */
  private bind(call: Call, parameters: readonly string[], variables: Variables): Node {
    const bound = new Node('object', call.span);
    for (const [index, { name, value }] of call.given.entries()) {
      const parameter = name?.text ?? parameters[index];
      const where = name ?? call.span;
      if (!parameter || !parameters.includes(parameter)) {
        const which = name?.text ?? index + 1;
        throw new StarlarkError(where, `${call.callee.text} takes no argument ${which}`);
      }
      if (bound.get(parameter)) throw new StarlarkError(where, `${parameter} is given twice`);

      const argument = this.copy(value(variables));
      bound.set(parameter, name ?? argument.span, argument);
    }
    return bound;
  }

  private enter({ parameters, body }: Definition, bound: Node, outer: Variables): void {
    this.spend(bound.span, parameters.length + Math.floor(outer.size / 8));
    const variables = new Map(outer);
    for (const { name, fallback } of parameters) {
      const value = bound.get(name) ?? fallback?.(outer);
      if (!value) throw new StarlarkError(bound.span, `the argument ${name} is missing`);
      variables.set(name, value);
    }
    body(variables);
  }
}
