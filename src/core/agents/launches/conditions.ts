// Tells whether a stranger can get past a workflow's `if`.
import { Lexer, Parser } from '@actions/expressions';
import type { ExprVisitor } from '@actions/expressions/ast';
import { wordList } from '../../base/collections.ts';

/** What happens, as far as a condition can ask about it. */
export interface Occasion {
  event: string;
  /** The activity, such as `opened`, where the workflow names it. */
  action?: string;
  /** The `author_association` of whoever acts. */
  association: string;
}

/** What an expression comes to. With no value, a stranger may be able to make it anything. */
interface Term {
  value?: string | boolean | string[];
  /** The context that it reads, such as `github.actor`. */
  path?: string;
}

const CONTEXTS = 'github env vars job jobs steps runner secrets strategy matrix needs inputs';
const STATUS_FUNCTIONS = 'always success failure cancelled hashFiles';
/** Equal to nothing that a workflow could name. */
const SOMEBODY = '\0';
const ACCOUNT = /^github\.(actor(_id)?|triggering_actor|event\..*\b(user|sender)\.(login|id))$/;
/** Labels take the right to triage, and a stranger's branch is in a fork. */
const OUT_OF_REACH =
  /^github\.event\.(.*\blabels?\b.*name|assignee\.login|.*\.head\.repo\.\w*name)$/;
const WRAPPING = /^\s*\$\{\{(.*)\}\}\s*$/s;

function valueAt(path: string, { event, action, association }: Occasion): Term['value'] {
  if (path === 'github.event_name') return event;
  if (path === 'github.event.action') return action;
  if (path.endsWith('.head.repo.fork')) return true;
  // A comment can be left on a member's issue, so only the commenter's own standing keeps one out.
  const isOthers = /\.(issue|pull_request|discussion)\./.test(path) && /comment|review/.test(event);
  if (path.endsWith('.author_association')) return isOthers ? undefined : association;
  if (ACCOUNT.test(path)) return isOthers ? undefined : SOMEBODY;
  if (OUT_OF_REACH.test(path)) return SOMEBODY;
  return isAbsent(path, event) ? '' : undefined;
}

/** Only the events of comments and reviews have one. */
function isAbsent(path: string, event: string): boolean {
  const part = /^github\.event\.(comment|review)\./.exec(path)?.[1];
  return part !== undefined && !event.endsWith(part);
}

const truthOf = ({ value }: Term): boolean | undefined =>
  value === undefined ? undefined : value !== false && value !== '';

function areEqual(a: Term, b: Term): boolean | undefined {
  if (a.value === SOMEBODY || b.value === SOMEBODY) {
    // The author of an issue may well be the one who acts on it.
    const other = a.value === SOMEBODY ? b : a;
    return ACCOUNT.test(other.path ?? '') ? undefined : false;
  }
  if (a.value === undefined || b.value === undefined) return undefined;
  return String(a.value) === String(b.value);
}

function called(name: string, [first = {}, second = {}]: Term[]): Term['value'] {
  const { value: whole } = first;
  const { value: part } = second;
  if (name === 'fromjson') {
    return typeof whole === 'string' ? (whole.match(/[^"[\],\s]+/g) ?? []) : undefined;
  }
  if (!/^(contains|startswith|endswith)$/.test(name)) return undefined;
  if (whole === SOMEBODY || part === SOMEBODY) return false;
  if (typeof part !== 'string' || whole === undefined || typeof whole === 'boolean') {
    return undefined;
  }
  return whole.includes(part);
}

function evaluator(occasion: Occasion): ExprVisitor<Term> {
  const at = (path: string): Term => ({ path, value: valueAt(path, occasion) });
  const visitor: ExprVisitor<Term> = {
    visitGrouping: ({ group }) => group.accept(visitor),
    visitContextAccess: ({ name }) => at(name.lexeme.toLowerCase()),
    visitLiteral({ literal, token }) {
      const text = literal.coerceString().toLowerCase();
      return { value: token.lexeme === 'false' ? false : text };
    },
    visitIndexAccess({ expr, index }) {
      const key = 'literal' in index ? String(index.accept(visitor).value) : '*';
      return at(`${expr.accept(visitor).path}.${key}`);
    },
    visitUnary({ expr }) {
      const truth = truthOf(expr.accept(visitor));
      return { value: truth === undefined ? undefined : !truth };
    },
    visitBinary({ left, operator: { lexeme }, right }) {
      const equal = areEqual(left.accept(visitor), right.accept(visitor));
      if (equal === undefined || !/^[=!]=$/.test(lexeme)) return {};
      return { value: equal === (lexeme === '==') };
    },
    visitLogical({ operator, args }) {
      // As in JavaScript, the result is the operand that settles it.
      const settles = operator.lexeme === '||';
      const terms = args.map((arg) => arg.accept(visitor));
      const open = terms.filter((term) => truthOf(term) !== !settles);
      if (open[0] && truthOf(open[0]) === settles) return open[0];
      if (open.some((term) => truthOf(term) === settles)) return { value: settles };
      return open.length > 0 ? {} : (terms.at(-1) ?? {});
    },
    visitFunctionCall({ functionName, args }) {
      const terms = args.map((arg) => arg.accept(visitor));
      return { value: called(functionName.lexeme.toLowerCase(), terms) };
    },
  };
  return visitor;
}

/** A condition that cannot be parsed is taken to keep nobody out. */
export function mayHold(condition: string, occasion: Occasion): boolean {
  const functions = wordList(STATUS_FUNCTIONS).map((name) => ({ name, minArgs: 0, maxArgs: 255 }));
  try {
    const { tokens } = new Lexer(condition.replace(WRAPPING, '$1')).lex();
    const expression = new Parser(tokens, wordList(CONTEXTS), functions).parse();
    return truthOf(expression.accept(evaluator(occasion))) !== false;
  } catch {
    return true;
  }
}
