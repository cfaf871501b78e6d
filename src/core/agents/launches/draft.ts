// Every kind of file is parsed to one tree, which is also what a baseline stores:
// `{ launches: [{ agent, label, venue, "--flag": [items] }] }`.
import { Node, START, type Span } from '../../formats/tree.ts';
import type { Agent } from '../../model/agent.ts';
import type { Option, Venue } from '../../model/launch.ts';
import { toolsIn } from '../launch-options.ts';
import type { Finder } from './finder.ts';

const HELP = /^(--help|-h|--version|-V)$/;
/** `--flag=value`. Captures both. */
const WITH_VALUE = /^(--?[\w-]+)=(.*)$/s;
/** `${NAME:+--flag}`. Captures what it comes to where the variable is set. */
const IF_SET = /^\$\{\w+:?\+(-.*)\}$/;
const IN_BRACKETS = /\(.*\)/gs;
/** A tool with one pattern in brackets. */
const ONE_PATTERN = /^[^()]+\([^()]*\)$/;
const HOME = /^(\$HOME|\$\{HOME\})(?=\/|$)/;
/** What may stand between a flag and its value on one line: a space or `=`, and quotes. */
const MAX_GAP = 3;

/** The key of the rules that lack their quotes. It is no option, and no baseline stores it. */
export const UNQUOTED = 'unquoted';

/** One launch, while its options are collected. */
export class Draft {
  readonly node: Node;

  /** `span` is where the agent is named. */
  constructor(
    readonly agent: Agent,
    label: string,
    venue: Venue,
    readonly span: Span,
  ) {
    this.node = new Node('object', span, null);
    for (const [key, value] of Object.entries({ agent: agent.id, label, venue })) {
      this.node.set(key, span, new Node('scalar', span, value));
    }
  }

  add(name: string, item: Node): void {
    const list = this.node.get(name) ?? this.node.set(name, item.span, new Node('array', START));
    const spelling = JSON.stringify(item.plain());
    if (!list.items.some((old) => JSON.stringify(old.plain()) === spelling)) list.push(item);
  }

  /** Equal for drafts whose options are the same words of the file. */
  fingerprint(): string {
    const places = this.node.children.flatMap(({ items }) => items.map(({ span }) => span.start));
    return JSON.stringify([this.node.plain(), places.length > 0 ? places : this.span.start]);
  }

  /** `at` is where the option is named. */
  addValue(option: Option, written: string, at: Span, finder: Finder): void {
    const value = written.trim().replace(HOME, '~');
    const isSingle = !option.items && option.takes !== 'several';
    for (const plain of option.items?.(value) ?? [value]) {
      const item = finder.graft(plain, at);
      const gap = item.span.start - at.end;
      if (isSingle) item.span = gap >= 0 && gap <= MAX_GAP ? { ...at, end: item.span.end } : at;
      this.add(option.names[0], item);
    }
  }

  addFlags(written: readonly string[], finder: Finder): void {
    const words = written.flatMap((word) => IF_SET.exec(word)?.[1]?.split(' ') ?? word);
    for (const [index, word] of words.entries()) {
      if (word === '--') return;
      const [, name = word, joined] = WITH_VALUE.exec(word) ?? [];
      const option = this.agent.launcher?.flags.find(({ names }) => names.includes(name));
      if (!option || !name.startsWith('-')) continue;

      const at = finder.find(name) ?? this.span;
      const values = joined === undefined ? valuesOf(option, words.slice(index + 1)) : [joined];
      if (values.length === 0 && !option.takes) {
        this.add(option.names[0], new Node('scalar', at, true));
      }
      if (option.items === toolsIn) this.addTools(option, values, at, finder);
      else for (const value of values) this.addValue(option, value, at, finder);
    }
  }

  /** Without quotes, a rule with a space in it reaches the agent in pieces that match nothing. */
  private addTools(option: Option, words: readonly string[], at: Span, finder: Finder): void {
    const isTorn = (rule: string): boolean =>
      ONE_PATTERN.test(rule) && !words.some((word) => word.includes(rule));
    const rules = toolsIn(words.join(' '));
    if (!rules.some(isTorn)) {
      for (const word of words) this.addValue(option, word, at, finder);
      return;
    }
    for (const rule of rules) {
      if (isTorn(rule)) this.add(UNQUOTED, finder.graft(rule, at));
      else this.addValue(option, rule, at, finder);
    }
  }

  addVariables(variables: ReadonlyMap<string, string>, finder: Finder): void {
    for (const option of this.agent.launcher?.variables ?? []) {
      const [name] = option.names;
      const value = variables.get(name);
      if (value !== undefined) this.addValue(option, value, finder.find(name) ?? this.span, finder);
    }
  }
}

/** A prompt that follows a list is left out, so that it is neither shown nor stored. */
function valuesOf({ takes }: Option, following: readonly string[]): string[] {
  if (!takes) return [];
  const isProse = (word: string): boolean => / [a-z]/.test(word.replace(IN_BRACKETS, ''));
  const end = following.findIndex(
    (word, index) => word.startsWith('-') || (index > 0 && (takes === 'one' || isProse(word))),
  );
  return following.slice(0, end < 0 ? undefined : end);
}

/** Whether the agent's program, given these arguments, goes to work. */
export function startsSession({ launcher }: Agent, words: readonly string[]): boolean {
  const [first = ''] = words;
  if (words.some((word) => HELP.test(word)) || words.join() === '-v') return false;
  return launcher?.housekeeping?.test(first) !== true;
}

export function treeOf(drafts: readonly Draft[]): Node | undefined {
  if (drafts.length === 0) return undefined;
  const root = new Node('object', START, null);
  const list = root.set('launches', START, new Node('array', START, null));
  for (const { node } of drafts) list.push(node);
  return root;
}
