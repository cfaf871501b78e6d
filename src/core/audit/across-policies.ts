// The checks that rest on Grantwatch's own files, and so belong to no single policy.
import { allowlistAmong, listingsIn } from '../agents/grantwatch/allowlist.ts';
import { type Steps, oneByOne } from '../base/steps.ts';
import type { Context } from '../model/agent.ts';
import { failedExpectations, policiesToHold, stillStanding } from '../rules/expectation-failed.ts';
import { unlistedServer } from '../rules/mcp-not-allowed.ts';
import { type Finding, publish } from '../rules/results.ts';
import type { Configs } from './configs.ts';
import type { AuditInput } from './input.ts';
import type { Outcome } from './subject-audit.ts';

export function* checkExpectations(
  { sources, changesOnly }: AuditInput,
  { usersOwn, current, committed }: Configs,
  outcomes: readonly Outcome[],
  context: Context,
): Steps<Finding[]> {
  const ofProject = changesOnly
    ? committed.expect.map((old) => stillStanding(old, current))
    : current.expect;
  const audited = outcomes.map(({ policy }) => policy);
  const toHold = policiesToHold([...usersOwn.expect, ...ofProject], sources, context, audited);

  return yield* oneByOne(toHold, ([policy, expectations]) =>
    failedExpectations(expectations, policy, context).map((failure) =>
      publish('expectation-failed', failure, policy, context),
    ),
  );
}

export function* checkAllowlist(
  input: AuditInput,
  outcomes: readonly Outcome[],
  context: Context,
): Steps<Finding[]> {
  const allowed = allowedServers(input);
  if (!allowed) return [];

  return yield* oneByOne(outcomes, ({ grants, policy }) =>
    grants
      .flatMap((rated) => unlistedServer(rated, allowed))
      .map((unlisted) => publish('mcp-not-allowed', unlisted, policy, context)),
  );
}

function allowedServers(input: AuditInput): AuditInput['allowed'] {
  if (input.allowed) return input.allowed;
  if (input.changesOnly) return undefined;
  const allowlist = allowlistAmong(input.sources, input.context.folder);
  return allowlist && listingsIn(allowlist);
}
