// Finds the calls of agents in shell text: through wrappers, containers and aliases.
import { wordSet } from '../../base/collections.ts';
import type { Span } from '../../formats/tree.ts';
import type { Agent } from '../../model/agent.ts';
import type { Variables } from '../../shell/expansion.ts';
import { type Invocation, invocationsOf } from '../../shell/invocations.ts';
import { writes } from '../../shell/parse.ts';
import { outputOf } from '../../shell/payloads.ts';
import { SHELLS, programName } from '../../shell/programs.ts';
import { quote } from '../../shell/quote.ts';
import { agents } from '../index.ts';
import { startsSession } from './draft.ts';
import { namesAgent } from './profile.ts';

export interface AgentCall {
  agent: Agent;
  /** The program as it is written, or the variable that is exported for it. */
  word: string;
  words: readonly string[];
  variables: Variables;
  /** Where the outermost command stands in the text. */
  span: Span;
  /** It only exports a variable, which holds for every later start. */
  isExport?: boolean;
  inContainer?: boolean;
  alias?: string;
}

const CONTAINER_PROGRAMS = wordSet('docker podman nerdctl docker-compose devcontainer kubectl oc');
const RUNS_IN_CONTAINER = /^(run|exec)$/;
/** The flags of `docker run` after which an agent's name is a name, and no program. */
const NAMING_FLAG = /^(--name|--hostname|--user|-u|-v|-w|--network|--entrypoint)$/;
/** Programs and usual functions that print, search or test their arguments, and run none. */
const HANDLES_TEXT =
  /echo|print|grep|log|info|warn|error|usage|assert|expect|^(:|\[|test|rg|die|say|for|which|type|git|gh|pkill|npm)$/;
/** Each argument may be a whole command line. */
const RUNS_ARGUMENTS = /^(concurrently|conc)$/;
const DEFINES_ALIAS = /^(alias|abbr)$/;
const START_UP_FILE = /(bashrc|zshrc|zshenv|profile|aliases|profile\.d\/[^/]+)$/;
/** A program in a variable such as `$CLAUDE_BIN`. Captures the variable's first word. */
const PROGRAM_VARIABLE = /^\$\{?([a-z]+)(_(bin|cli|cmd|command|exe|path))?\}?$/i;
const ASSIGNMENT = /^([\w.-]+)=(.*)$/s;
const MAX_DEPTH = 3;

function agentOf(program: string): Agent | undefined {
  const name = PROGRAM_VARIABLE.exec(program)?.[1] ?? program;
  return agents.find(({ launcher }) => launcher?.programs.includes(name));
}

/** `exports` is set for a start-up file, whose variables outlive it. */
export function callsIn(text: string, exports: boolean, depth = 0): AgentCall[] {
  if (depth > MAX_DEPTH || !namesAgent(text)) return [];
  const { list, incomplete } = invocationsOf(text);
  const calls = list.flatMap((invocation) => {
    const chain = withWrappers(invocation);
    const span = chain.at(-1)?.name.command ?? { start: 0, end: text.length };
    const isWrapped = chain.some(({ program }) => CONTAINER_PROGRAMS.has(program));
    return callsBy(invocation, exports, depth).map((call) => ({
      ...call,
      span,
      inContainer: isWrapped || call.inContainer,
    }));
  });
  return incomplete && depth === 0 ? withLaterLines(calls, text, exports) : calls;
}

const withWrappers = (invocation: Invocation | undefined): Invocation[] =>
  invocation ? [invocation, ...withWrappers(invocation.wrapper)] : [];

/** What bash cannot parse, such as the syntax of zsh or fish, may hide a line that it can. */
function withLaterLines(calls: AgentCall[], text: string, exports: boolean): AgentCall[] {
  const further = [...text.matchAll(/(?:.*\\\n)*.+/g)].flatMap(({ 0: line, index: start }) => {
    const end = start + line.length;
    if (calls.some(({ span }) => span.start < end && span.end > start)) return [];
    return callsIn(line, exports, 1).map((call) => ({ ...call, span: { start, end } }));
  });
  return [...calls, ...further].sort((a, b) => a.span.start - b.span.start);
}

function callsBy(
  invocation: Invocation,
  exports: boolean,
  depth: number,
): Omit<AgentCall, 'span'>[] {
  const { program, name, words, variables, redirects } = invocation;
  const agent = agentOf(program);
  if (agent) {
    return startsSession(agent, words) ? [{ agent, word: name.text, words, variables }] : [];
  }

  if (CONTAINER_PROGRAMS.has(program)) return callsIn(containedBy(invocation), false, depth + 1);
  if (DEFINES_ALIAS.test(program)) {
    return aliasesIn(invocation).flatMap(([alias, text]) =>
      callsIn(text, false, depth + 1).map((call) => ({ ...call, alias })),
    );
  }
  if (exports && (program === 'export' || program === 'set')) return exportedBy(invocation);

  const addsToStartUp = redirects.some(
    (to) => writes(to) && START_UP_FILE.test(to.file?.value ?? ''),
  );
  if (addsToStartUp) return callsIn(outputOf(invocation) ?? '', true, depth + 1);

  if (RUNS_ARGUMENTS.test(program)) {
    return words.flatMap((word) => callsIn(word, false, depth + 1)).filter(hasKnownFlag);
  }
  if (invocation.wraps || HANDLES_TEXT.test(program)) return [];
  // A wrapper that we do not know, such as a script's own `retry`. It takes a flag to tell.
  return callsIn(commandAmong(words), false, depth + 1).filter(hasKnownFlag);
}

const hasKnownFlag = ({ agent, words }: AgentCall): boolean =>
  agent.launcher?.flags.some(({ names: [name] }) => words.includes(name)) === true;

/** The command of `docker run` and its like. */
function containedBy({ words, wraps }: Invocation): string {
  return !wraps && words.some((word) => RUNS_IN_CONTAINER.test(word)) ? commandAmong(words) : '';
}

/** It starts at the first agent or shell. */
function commandAmong(words: readonly string[]): string {
  const isProgram = (word = ''): boolean =>
    agentOf(programName(word)) !== undefined || SHELLS.has(programName(word));
  // An image may be named after its agent too.
  const start = words.findIndex(
    (word, at) =>
      isProgram(word) && !isProgram(words[at + 1]) && !NAMING_FLAG.test(words[at - 1] ?? ''),
  );
  return start < 0 ? '' : words.slice(start).map(quote).join(' ');
}

/** Each as its name and its text. fish writes a space in place of the `=`. */
function aliasesIn({ operands }: Invocation): [string, string][] {
  const [first = '', ...rest] = operands;
  if (!ASSIGNMENT.test(first)) return [[first, rest.join(' ')]];
  return operands.flatMap(assignmentIn);
}

function assignmentIn(word: string): [string, string][] {
  const [, name, value = ''] = ASSIGNMENT.exec(word) ?? [];
  return name === undefined ? [] : [[name, value]];
}

function exportedBy({ program, operands }: Invocation): Omit<AgentCall, 'span'>[] {
  const [name = '', value = ''] = operands;
  return callsForVariables(
    new Map(program === 'set' ? [[name, value]] : operands.flatMap(assignmentIn)),
  );
}

/** One for each agent that goes by one of these variables. */
export function callsForVariables(variables: Variables): Omit<AgentCall, 'span'>[] {
  return agents.flatMap((agent) => {
    const option = agent.launcher?.variables.find(({ names }) => variables.has(names[0]));
    return option ? { agent, word: option.names[0], words: [], variables, isExport: true } : [];
  });
}
