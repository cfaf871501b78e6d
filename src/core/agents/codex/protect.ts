import type { Protector } from '../../model/protector.ts';
import { guardPrefixes, prefixSamples, prefixTexts } from '../guard-prefixes.ts';
import { home } from './profile.ts';

const DECISIONS = { ask: 'prompt', deny: 'forbidden' };

export const protector: Protector = {
  file: (scope, machine) =>
    `${scope === 'user' ? home(machine) : '.codex'}/rules/protections.rules`,
  rules: (uses, order) =>
    guardPrefixes(uses, order.verdict).map(({ pattern, verdict, harmless }) => ({
      keys: ['calls'],
      appends: true,
      value: {
        function: 'prefix_rule',
        pattern: pattern.map((choices) => (choices.length > 1 ? choices : choices.join(''))),
        decision: DECISIONS[verdict],
        justification: `Protected: ${order.name}`,
      },
      verdict,
      harmless,
      samples: prefixTexts(pattern).flatMap(prefixSamples),
    })),
  refuses: () => true,
  limit: ({ kind }) =>
    kind === 'shell'
      ? 'its rules match only the first words of a plain command'
      : 'its rules are for commands, and not for files',
  fetchesByCommand: true,
};
