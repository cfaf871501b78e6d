import { wordList } from '../../base/collections.ts';
import type { Steps } from '../../base/steps.ts';
import { formatOf } from '../../formats/index.ts';
import { parseStarlark } from '../../formats/starlark.ts';
import { type Node, valuesOf } from '../../formats/tree.ts';
import type { List, Target, Verdict } from '../../model/grant.ts';
import type { Reading } from '../../model/reading.ts';
import { withoutSecret } from '../../model/server.ts';
import { prefixTargets } from '../../model/targets.ts';
import { parseScript } from '../../shell/parse.ts';
import { quote } from '../../shell/quote.ts';
import type { CodexRule } from './config.ts';
import { matchesPattern } from './prefixes.ts';

const BUILTINS = new Map([
  ['prefix_rule', wordList('pattern decision match not_match justification canonical_matching')],
  ['host_executable', wordList('name paths')],
  ['network_rule', wordList('host protocol decision justification')],
]);
const VERDICTS = new Map<unknown, Verdict>([
  ['allow', 'allow'],
  ['prompt', 'ask'],
  ['forbidden', 'deny'],
]);
const HOSTS: List = {
  key: 'network_rule',
  loosened: 'Sandboxed commands can reach this host through the proxy',
  category: 'url',
};
const BLOCKED_HOSTS: List = { ...HOSTS, key: 'network_rule (not allowed)', guards: true };
const MAX_SPELLINGS = 1000;

export const rulesFormat = formatOf('rules', (text) => parseStarlark(text, BUILTINS));

export function* readRules(root: Node, reading: Reading<CodexRule>): Steps<void> {
  for (const call of root.get('calls')?.items ?? []) {
    readCall(call, reading);
    yield;
  }
}

function readCall(call: Node, reading: Reading<CodexRule>): void {
  switch (call.get('function')?.value) {
    case 'prefix_rule':
      readPrefixRule(call, reading);
      break;
    case 'network_rule': {
      const row = call.get('decision')?.value === 'allow' ? HOSTS : BLOCKED_HOSTS;
      reading.entry(call, row, call.get('host')?.string ?? '');
      break;
    }
    case 'host_executable': {
      const own = reading.with({ owner: call.get('name')?.string });
      own.limit(call, 'host_executable', 'terminal', valuesOf(call.get('paths')));
    }
  }
}

export function readStrayRules(root: Node, reading: Reading<CodexRule>): void {
  const calls = root.get('calls')?.items ?? [];
  const guards = calls.some((call) => (call.get('decision')?.value ?? 'allow') !== 'allow');
  if (calls[0]) {
    reading.slip(
      calls[0].span,
      guards ? 'medium' : 'low',
      'this whole file does nothing',
      'Codex reads no subfolder of rules',
      'move it up into rules/',
    );
  }
}

function readPrefixRule(call: Node, reading: Reading<CodexRule>): void {
  const list = call.get('pattern');
  const pattern = list?.items.map(valuesOf) ?? [];
  if (pattern.length === 0 || pattern.some((choices) => choices.length === 0)) {
    reading.problem(list ?? call, 'pattern must be a list of words that is not empty');
    return;
  }

  const decision = call.get('decision');
  const effect = VERDICTS.get(decision?.value ?? 'allow');
  if (!effect) {
    reading.problem(decision ?? call, 'decision must be "allow", "prompt" or "forbidden"');
    return;
  }

  const justification = call.get('justification');
  if (justification?.string?.trim() === '') {
    reading.problem(justification, 'justification cannot be empty');
  }
  checkExamples(call, pattern, reading);

  const common = { key: 'prefix_rule', category: 'terminal', text: textOf(pattern) } as const;
  const dead = whyDead(pattern);
  if (dead) {
    reading.rule(call, effect, { ...common, dead });
    return;
  }
  reportLiteralStar(call, pattern, effect, reading);

  const anyCase = call.get('canonical_matching')?.value === true;
  reading.rule(call, effect, {
    ...common,
    rule: { type: 'prefix', pattern, anyCase },
    targets: targetsOf(pattern),
  });
}

/** Such a rule is not quite dead: it matches a command with that very word in quotes. */
function reportLiteralStar(
  call: Node,
  pattern: string[][],
  effect: Verdict,
  reading: Reading<CodexRule>,
): void {
  const endsInStar = pattern.at(-1)?.every((word) => word === '*') === true;
  const hasStar = pattern.some((choices) => choices.every((word) => word.includes('*')));
  // An allow that Codex saved can rightly hold a word such as '*.ts'.
  if (effect === 'allow' ? !endsInStar : !hasStar) return;

  reading.slip(
    call.label,
    effect === 'allow' ? 'low' : 'medium',
    textOf(pattern),
    'a pattern has no wildcards, so this matches only a literal *',
    endsInStar ? 'leave the "*" out: a pattern covers whatever follows it' : 'list the words',
  );
}

function wordsOf(example: Node): string[] {
  if (example.kind === 'array') return valuesOf(example);
  const command = parseScript(example.string ?? '').commands.at(-1);
  return command?.words.map(({ value }) => value) ?? [];
}

function checkExamples(call: Node, pattern: string[][], reading: Reading<CodexRule>): void {
  const matches = (example: Node): boolean => matchesPattern(pattern, wordsOf(example));

  const missed = call.get('match')?.items.find((example) => !matches(example));
  if (missed) reading.problem(missed, 'this example does not match the pattern');

  const caught = call.get('not_match')?.items.find(matches);
  if (caught) reading.problem(caught, 'this example matches the pattern');
}

function textOf(pattern: string[][]): string {
  const shown = pattern.map((choices, index) => {
    const previous = pattern[index - 1]?.[0];
    // Masking finds a secret in the first of several choices only.
    const words = choices.map((word, place) =>
      place === 0 ? word : withoutSecret(word, previous),
    );
    return words.map(quote).join('|');
  });
  return `prefix_rule(${shown.join(' ')})`;
}

function whyDead(pattern: string[][]): string | undefined {
  if (pattern.slice(0, 2).some((choices) => choices.every((word) => word === '*'))) {
    return 'a pattern has no wildcards, and covers whatever follows it anyway';
  }
  if (pattern[0]?.every((word) => /^\w+ /.test(word))) {
    return 'each word of a command must be a string of its own';
  }
  return undefined;
}

/** Spells out the choices, up to about MAX_SPELLINGS commands. */
function targetsOf(pattern: string[][]): Target[] {
  let spellings = [''];
  for (const choices of pattern) {
    const heads = spellings.slice(0, Math.ceil(MAX_SPELLINGS / choices.length));
    spellings = heads.flatMap((head) => choices.map((word) => `${head} ${quote(word)}`));
  }
  return spellings.flatMap((spelling) => prefixTargets(spelling.slice(1)));
}
