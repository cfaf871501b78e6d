import type { Grant } from '../../grant.ts';
import { type Slip, type Source, inProject } from '../../source.ts';
import { TABLES, type VscodeRule } from './settings.ts';

export function slips(grants: readonly Grant<VscodeRule>[]): (Slip & { source: Source })[] {
  const nameOf = (grant: Grant<VscodeRule>): string | undefined => {
    const key = grant.role === 'rule' && grant.rule?.type === 'key' ? grant.rule.key : grant.key.endsWith(' removed') ? grant.owner : undefined;
    return key && `${TABLES[grant.key.split(' ')[0] ?? '']} ${key}`;
  };
  const usersGuards = new Set(grants.filter(({ effect, source }) => effect === 'ask' && !inProject(source)).map(nameOf));
  return grants.flatMap((grant) => {
    const { source, span } = grant;
    const name = nameOf(grant);
    const title = name?.replace(/^\w+ /, '') ?? grant.text;
    if (inProject(source) && name && grant.effect !== 'ask' && usersGuards.has(name)) {
      return { source, span, title, risk: 'medium', detail: "this replaces the user's own rule for the same key, which made Copilot ask", safer: 'remove it' } as const;
    }
    if (inProject(source) && grant.role === 'switch' && grant.key === 'chat.useHooks' && grant.value === false) {
      return { source, span, title, risk: 'medium', detail: "this also switches off the user's own hooks, and whatever they guard", safer: 'remove it' } as const;
    }
    const unmatched = grant.role === 'rule' && grant.rule?.type === 'key' && grant.rule.table === 'terminal' && !grant.inexact && !grant.dead && /[^\w\s/\\]$/.test(grant.rule.key);
    if (!unmatched) return [];
    return { source, span, title, risk: grant.effect === 'allow' ? 'low' : 'medium', detail: 'a key that ends in a symbol does not match itself, only longer text', safer: 'write it as a /regex/' } as const;
  });
}
