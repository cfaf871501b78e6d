// A variable that a branch sets anew keeps its earlier value where that branch is skipped.
import type { Variables } from './expansion.ts';
import type { Branch, SimpleCommand } from './parse.ts';
import { variablesAfter } from './variables.ts';

/** The variables that have another value if one branch does not run. */
export interface Alternative {
  skipped: Branch;
  values: Variables;
}

function isIn(branch: Branch | undefined, wanted: Branch): boolean {
  let at = branch;
  while (at && at !== wanted) at = at.outer;
  return at !== undefined;
}

/** The other sets of variables that the command may run with, where that changes its words. */
export function otherVariables(
  alternatives: readonly Alternative[],
  command: SimpleCommand,
  variables: Variables,
): Variables[] {
  const files = command.redirects.flatMap(({ file }) => file ?? []);
  const used = [...command.words, ...files].flatMap((word) => word.variables);
  return alternatives
    .filter(({ skipped }) => !isIn(command.branch, skipped))
    .filter(({ values }) => used.some((name) => values.has(name)))
    .map(({ values }) => new Map([...variables, ...values]));
}

/** The alternatives once the command has turned the variables `before` into those `after`. */
export function alternativesAfter(
  alternatives: readonly Alternative[],
  command: SimpleCommand,
  before: Variables,
  after: Variables,
): readonly Alternative[] {
  if (before === after) return alternatives;

  const { branch } = command;
  const next = alternatives.map(({ skipped, values }) => {
    if (isIn(branch, skipped)) return { skipped, values };
    const result = variablesAfter(new Map([...before, ...values]), command);
    return { skipped, values: differences(result, after) };
  });
  if (branch) next.push({ skipped: branch, values: differences(before, after) });
  return next.filter(({ values }) => values.size > 0);
}

const differences = (variables: Variables, from: Variables): Variables =>
  new Map([...variables].filter(([name, value]) => from.get(name) !== value));
