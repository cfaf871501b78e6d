import { isAbsolute } from '../../base/paths.ts';
import type { Addition, Node } from '../../formats/tree.ts';
import type { Action } from '../../model/action.ts';
import {
  type FileUse,
  type GuardOrder,
  type GuardRule,
  type Protector,
  exampleOf,
} from '../../model/protector.ts';
import { commandWildcard, namingWildcards } from '../guard-wildcards.ts';
import { weakestFirst } from './merge.ts';
import { home } from './profile.ts';
import { MARKERS } from './slot.ts';
import { matches } from './wildcard.ts';

const ONLY_VERSION_1 =
  'A config is written for opencode 2, which is not modelled. These guards and the gate are for opencode 1 only.';

export const protector: Protector = {
  file(scope, machine, { sources, context }) {
    const folder = scope === 'user' ? home(machine) : context.folder;
    const configs = sources.filter(
      (source) =>
        source.kind.format.id === 'json' &&
        source.scope === scope &&
        (source.folder === folder || source.path.startsWith(`${folder}/opencode.json`)),
    );
    return configs.sort(weakestFirst).at(-1)?.path ?? `${folder}/opencode.json`;
  },
  rules: (uses, order) =>
    uses.flatMap((use) => {
      if (use.kind !== 'shell') return fileRules(use, order);
      const { pattern, samples, harmless } = commandWildcard(use, uses);
      const verdict = harmless === undefined ? order.verdict : 'ask';
      return { ...guard('bash', pattern, samples, { ...order, verdict }), harmless };
    }),
  refuses: () => true,
  proviso: ({ grants }) =>
    grants.some(({ key }) => key === MARKERS.version2) ? ONLY_VERSION_1 : undefined,
  limit: () => 'its rules compare the text as it is written, and no list has every spelling',
};

function fileRules(use: FileUse, order: GuardOrder): GuardRule[] {
  const { kind, glob, named } = use;
  if (named !== undefined) {
    // These also stop a command that only names the file, so they never refuse.
    const asking = { ...order, verdict: 'ask' } as const;
    return namingWildcards(named).map(({ pattern, samples }) =>
      guard('bash', pattern, samples, asking),
    );
  }

  const samples = [exampleOf(use)];
  const wild = glob.replace(/\*+/g, '*');
  if (glob.startsWith('**/')) {
    const name = wild.slice('*/'.length);
    if (name.startsWith('*')) return [guard(kind, name, samples, order)];
    const deeper: Action = { kind, path: `folder/${use.example}` };
    return [guard(kind, name, samples, order), guard(kind, wild, [deeper], order)];
  }
  // Paths are matched from the repository, so the way to one outside it is not known.
  const pattern = glob.startsWith('~') || isAbsolute(glob) ? wild.replace(/^~?/, '*') : wild;
  return [guard(kind, pattern, samples, order), guard(kind, `${pattern}/*`, samples, order)];
}

function guard(tool: string, pattern: string, samples: Action[], order: GuardOrder): GuardRule {
  const { verdict, source } = order;
  const { key, before } = placeFor(tool, source.root?.get('permission'));
  const addition: Addition = { keys: ['permission', key, pattern], value: verdict, loneKey: '*' };
  return { ...addition, before: verdict === 'ask' ? before : undefined, verdict, samples };
}

/**
 * A guard joins the tool's table where that has the last word, and goes before the refusals at its
 * end. A new table named `bash` would take the place of a user's `"bash": "ask"`, and so allow all
 * else. One named `bash*` leaves that standing.
 */
function placeFor(tool: string, permission: Node | undefined): { key: string; before?: string } {
  const last = permission?.children.findLast(({ key = '' }) => matches(key, tool));
  const isOwnTable = last?.kind === 'object' && last.key?.startsWith(tool) === true;
  if (!isOwnTable) return { key: `${tool}*` };

  const rules = last.children;
  const refusalsFrom = rules.findLastIndex(({ value }) => value !== 'deny') + 1;
  return { key: last.key ?? tool, before: rules[refusalsFrom]?.key };
}
