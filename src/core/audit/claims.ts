// What a finding asks a person to accept, and whether an acceptance covers that.
import { type Matter, type Terms, isAbout } from '../agents/grantwatch/acceptance-setting.ts';
import { digest } from '../base/digest.ts';
import { shortHash } from '../base/hash.ts';
import type { Place } from '../base/paths.ts';
import { type Risk, atLeast } from '../base/risk.ts';
import type { Widening } from '../drift/index.ts';
import { isGuard } from '../fixes/fix.ts';
import { type Grant, isGuardRule } from '../model/grant.ts';
import { shownPath } from '../model/located.ts';
import type { RuleId } from '../model/rule-ids.ts';
import { type Finding, partsOf } from '../rules/results.ts';

export interface Claim extends Matter {
  rule: RuleId;
  risk: Risk;
}

/** A grant as an acceptance names it. */
export const labelOf = (grant: Grant): string =>
  isGuardRule(grant) ? `${grant.effect} ${grant.text}` : grant.text;

const fingerprintOf = (grants: readonly Grant[]): string =>
  digest(grants.map(({ identity, finePrint = '' }) => identity + finePrint).join('\n'));

/** A finding about a whole file or a skill has one for each grant that it stands for. */
export function claimsOf(finding: Finding, place: Place): Claim[] {
  const { rule, risk, path, title, grant, widening, speaksFor = [] } = finding;
  if (widening) return partsOf(finding).map((part) => ({ ...claimOf(part, place), rule }));
  if (!grant) return [{ rule, risk, path, text: title }];

  return [{ grant, risk }, ...speaksFor].map((each) => ({
    rule,
    risk: each.risk,
    path,
    text: labelOf(each.grant),
    fingerprint: fingerprintOf([each.grant]),
  }));
}

/** A grant is accepted whatever it took the place of, unless that was a guard. */
export function claimOf({ source, before, after, risk }: Widening, place: Place): Claim {
  const replacesGuard = before !== undefined && before.role !== 'switch' && isGuard(before);
  const removed = !after || replacesGuard ? before : undefined;
  return {
    rule: 'widened',
    risk,
    path: shownPath(source, place),
    text: after && labelOf(after),
    removed: removed && labelOf(removed),
    fingerprint: fingerprintOf([removed, after].filter((grant) => grant !== undefined)),
  };
}

/** Whoever accepts a grant, under any rule, accepts that it was added. */
export function covers(terms: Terms, claim: Claim): boolean {
  if (!isAbout(terms, claim) || !atLeast(terms.risk, claim.risk)) return false;
  return claim.rule === 'widened' || terms.rules.includes(claim.rule);
}

/** Names a finding for `accept`. It stays the same when lines move. */
export function idOf(finding: Finding): string {
  const { rule, path, title, grant, widening } = finding;
  const about = widening?.parts ? 'file' : `${title}\n${(grant ?? widening?.before)?.identity}`;
  return shortHash(`${rule}\n${path}${finding.source.launch?.name ?? ''}\n${about}`);
}
