// Takes grants back. A door gets a plan, shows it, and has it carried out once the user agrees.
import { revocations, splitRefused } from '../core/fixes/bulk.ts';
import type { Fix } from '../core/fixes/fix.ts';
import { isRevocable } from '../core/fixes/revoke.ts';
import { mayGuard } from '../core/model/grant.ts';
import type { Grant } from '../core/model/grant.ts';
import { type Machine, isDatabase } from '../core/model/source.ts';
import type { RatedGrant } from '../core/rules/results.ts';
import { UserError } from '../workspace/errors.ts';
import { isPending, revokeApprovals, startWaiter } from '../workspace/state-revocation.ts';

export interface RevokePlan {
  /** One for each file. */
  fixes: Fix[];
  /** The grants that stand in VS Code's database, not in a file. */
  approvals: Grant[];
  /** What else the fixes would loosen. The user must agree to that first. */
  loosens: string[];
}

/** What a bulk action offers to remove. */
export interface Selection {
  remove: RatedGrant[];
  /** Why others have to stay. */
  refused: string[];
}

export function whyReadOnly({ text, source }: Grant): string {
  const { name } = source.agent;
  return `${text} is in the database of ${name}, which Grantwatch only reads. Change it in the settings of ${name}.`;
}

export function planRevoke(grants: readonly RatedGrant[]): RevokePlan {
  const approvals = grants.filter(({ source }) => isDatabase(source)).map(({ grant }) => grant);
  const readOnly = approvals.find(({ source }) => source.kind.excerpt);
  if (readOnly) throw new UserError(whyReadOnly(readOnly));
  const idle = approvals.find((grant) => !isRevocable(grant));
  if (idle) throw new UserError(`${idle.text} approves nothing. Switch it on or off in VS Code.`);

  const fixes = revocations(grants.filter(({ source }) => !isDatabase(source)));
  return { fixes, approvals, loosens: fixes.flatMap((fix) => fix.loosens) };
}

/** Those that give something, and are not on their way out already. */
export function revocableAmong(grants: readonly RatedGrant[], machine: Machine): RatedGrant[] {
  return grants.filter(({ grant }) => isRevocable(grant) && !isPending(machine, grant));
}

/** Leaves out an ordinary hook that may be a guard, and what cannot be removed by itself. */
export function selectForBulk(grants: readonly RatedGrant[]): Selection {
  const wanted = grants.filter(({ grant, risk }) => !mayGuard(grant) || risk !== 'low');
  const { possible, refused } = splitRefused(wanted);
  return { remove: possible, refused };
}

/**
 * Returns how many still count, since a running VS Code keeps them in memory. `program` is the
 * command line's bundle, which then waits for the editor to quit.
 */
export function removeApprovals(
  approvals: Grant[],
  machine: Machine,
  program: string,
  editorPid?: number,
): number {
  if (approvals.length === 0) return 0;
  const pending = revokeApprovals(machine, approvals, editorPid);
  if (pending > 0) startWaiter(program);
  return pending;
}

/** Whether its file holds the same grant once more, so that removing one takes nothing back. */
export function hasCopy({ source, grant }: RatedGrant, removed: readonly RatedGrant[]): boolean {
  const stays = (other: Grant): boolean => !removed.some((each) => each.grant === other);
  return source.grants.some((other) => other.identity === grant.identity && stays(other));
}
