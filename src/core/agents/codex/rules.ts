import { wordList } from '../../base/collections.ts';
import type { Steps } from '../../base/steps.ts';
import { formatOf } from '../../formats/index.ts';
import { parseStarlark } from '../../formats/starlark.ts';
import { type Node, valuesOf } from '../../formats/tree.ts';
import type { List, Verdict } from '../../model/grant.ts';
import type { Reading } from '../../model/reading.ts';
import { withoutSecret } from '../../model/server.ts';
import { prefixTargets } from '../../model/targets.ts';
import { parseScript } from '../../shell/parse.ts';
import { quote } from '../../shell/quote.ts';
import type { CodexRule } from './config.ts';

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

export const matchesPattern = (pattern: readonly string[][], words: readonly string[]): boolean =>
  pattern.every((choices, index) => index < words.length && choices.includes(words[index] ?? ''));

export function* readRules(root: Node, reading: Reading<CodexRule>): Steps<void> {
  for (const call of root.get('calls')?.items ?? []) {
    const called = call.get('function')?.value;
    if (called === 'prefix_rule') readPrefixRule(call, reading);
    if (called === 'network_rule') {
      reading.entry(
        call,
        call.get('decision')?.value === 'allow' ? HOSTS : BLOCKED_HOSTS,
        call.get('host')?.string ?? '',
      );
    }
    if (called === 'host_executable') {
      reading
        .with({ owner: call.get('name')?.string })
        .limit(call, 'host_executable', 'terminal', valuesOf(call.get('paths')));
    }
    yield;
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
  const [list, decision, justification] = [
    call.get('pattern'),
    call.get('decision'),
    call.get('justification'),
  ];
  const pattern = list?.items.map((item) => valuesOf(item)) ?? [];
  const effect = VERDICTS.get(decision?.value ?? 'allow');
  if (pattern.length === 0 || pattern.some((choices) => choices.length === 0)) {
    return reading.problem(list ?? call, 'pattern must be a list of words that is not empty');
  }
  if (!effect) {
    return reading.problem(decision ?? call, 'decision must be "allow", "prompt" or "forbidden"');
  }
  if (justification?.string?.trim() === '') {
    reading.problem(justification, 'justification cannot be empty');
  }
  for (const key of ['match', 'not_match']) {
    const wordsOf = (example: Node): string[] =>
      example.kind === 'array'
        ? valuesOf(example)
        : (parseScript(example.string ?? '')
            .commands.at(-1)
            ?.words.map(({ value }) => value) ?? []);
    const wrong = call
      .get(key)
      ?.items.find((example) => matchesPattern(pattern, wordsOf(example)) !== (key === 'match'));
    if (wrong) {
      reading.problem(
        wrong,
        `this example ${key === 'match' ? 'does not match' : 'matches'} the pattern`,
      );
    }
  }

  // Masking finds a secret in the first of several choices only.
  const shown = pattern.map((choices, index) =>
    choices
      .map((word, place) =>
        quote(place === 0 ? word : withoutSecret(word, pattern[index - 1]?.[0])),
      )
      .join('|'),
  );
  const text = `prefix_rule(${shown.join(' ')})`;
  const dead = pattern.slice(0, 2).some((choices) => choices.every((word) => word === '*'))
    ? 'a pattern has no wildcards, and covers whatever follows it anyway'
    : pattern[0]?.every((word) => /^\w+ /.test(word))
      ? 'each word of a command must be a string of its own'
      : undefined;
  const spellings = pattern.reduce(
    (heads, choices) =>
      heads
        .slice(0, Math.ceil(MAX_SPELLINGS / choices.length))
        .flatMap((head) => choices.map((word) => `${head} ${quote(word)}`)),
    [''],
  );
  const meaning = {
    rule: {
      type: 'prefix',
      pattern,
      anyCase: call.get('canonical_matching')?.value === true,
    } as const,
    targets: spellings.flatMap((spelling) => prefixTargets(spelling.slice(1))),
  };
  reading.rule(call, effect, {
    key: 'prefix_rule',
    category: 'terminal',
    text,
    ...(dead ? { dead } : meaning),
  });
}
