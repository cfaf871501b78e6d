import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';
import { AGENTS } from './install.mjs';

export const USAGE = `Usage: npm run conformance -- [options]

  --agent NAME   ${AGENTS.join(', ')}; may be repeated (default: all)
  --recorded     only the recorded cases
  --generated    only generated cases
  --narrowed     only the results of narrowing broad grants
  --protected    only the guards that protect writes
  --keys         no cases, but the agents' keys that we neither model nor know as harmless
  --cases FILE   only the cases in this JSON Lines file
  --seed N       the seed of the generators (default: a new one, which is printed)
  --count N      cases of each sort for an agent (default: all recorded, 300 generated)
  --latest       the latest release of each agent, not the one that we model
  --code-mode    Codex's model calls its tools from JavaScript, as most of its models do
  --save FILE    append each case to this file, with the real verdict`;

const [flag, value] = [{ type: 'boolean' }, { type: 'string' }];
const FLAGS = {
  agent: { ...value, multiple: true },
  recorded: flag,
  generated: flag,
  narrowed: flag,
  protected: flag,
  keys: flag,
  cases: value,
  seed: value,
  count: value,
  latest: flag,
  'code-mode': flag,
  save: value,
  help: flag,
};

function whole(name, text, least) {
  if (text !== undefined && !(/^\d{1,9}$/.test(text) && Number(text) >= least)) {
    throw new Error(`--${name} takes a whole number from ${least}, not ${text}.`);
  }
  return text && Number(text);
}

export function readOptions(args) {
  const { values } = parseArgs({ args, options: FLAGS });
  const stranger = values.agent?.find((agent) => !AGENTS.includes(agent));
  if (stranger !== undefined) throw new Error(`There is no agent named ${stranger}.`);
  const sorts = ['recorded', 'generated', 'narrowed', 'protected', 'cases'].filter(
    (sort) => values[sort],
  );
  return {
    ...values,
    agents: [...new Set(values.agent ?? AGENTS)],
    sorts: sorts.length > 0 ? sorts : ['recorded', 'generated'],
    seed: whole('seed', values.seed, 0) ?? randomInt(1e6),
    count: whole('count', values.count, 1),
  };
}
