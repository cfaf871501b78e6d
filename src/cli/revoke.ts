import { checkLineStands, findGrant } from '../app/find-grant.ts';
import { hasCopy, planRevoke, removeApprovals } from '../app/revoke.ts';
import { rememberAndWithdraw } from '../app/revoked.ts';
import { scanWithoutGit } from '../app/scan.ts';
import { unique } from '../core/base/collections.ts';
import { whereOf } from '../core/model/located.ts';
import type { RatedGrant } from '../core/rules/results.ts';
import { readAndWrite } from '../workspace/atomic-write.ts';
import { FileChanged, UserError } from '../workspace/errors.ts';
import { thisMachine } from '../workspace/machine.ts';
import { finishPending } from '../workspace/state-revocation.ts';
import { prepareWrites } from '../workspace/write-fix.ts';
import { type Command, type Input, TEXT_OR_JSON } from './command.ts';
import { withProgress } from './progress.ts';
import { projectFor } from './report.ts';
import { printResult } from './result.ts';
import { tell } from './terminal.ts';

interface Result {
  rated: RatedGrant;
  outcome: 'removed' | 'pending' | 'checked';
}

export const revokeCommand: Command = {
  name: 'revoke',
  operands: '[PATH:LINE|ID…]',
  summary: 'Remove grants',
  flags: {
    'dry-run': { help: 'Check and say what would happen, but write nothing' },
    yes: { help: 'Go ahead even if removing it loosens something else' },
    pending: { help: 'Wait until VS Code quits, then remove the approvals that are pending' },
    ...TEXT_OR_JSON,
  },
  async run(input) {
    const names = input.operands;
    if (names.length === 0 && input.has('pending')) {
      await finishPending(thisMachine());
      return 0;
    }
    if (names.length === 0) {
      throw new UserError('revoke needs PATH:LINE, or the id of a grant from scan --format json.');
    }

    const results = await withProgress('Checking the edit', () => revoke(names, input));
    const grants = results.map(({ rated }) => rated);
    if (!input.has('dry-run')) {
      for (const fault of rememberAndWithdraw(grants, projectFor(input, '.'))) tell(fault);
    }
    for (const { grant } of grants.filter((rated) => hasCopy(rated, grants))) {
      tell(
        `${grant.text} stands in this file more than once, and the others still grant it. tidy removes such copies.`,
      );
    }

    // The first result also stands at the top, for a script that names one grant.
    const all = results.map(resultJson);
    return printResult(input, { ...all[0], results: all }, results.map(describe));
  },
};

function revoke(names: readonly string[], input: Input): Result[] {
  const project = projectFor(input, '.');
  const audit = scanWithoutGit(project);
  const named = names.map((name) => {
    const rated = findGrant(name, audit);
    checkLineStands(name, rated, performance.timeOrigin);
    return rated;
  });
  try {
    return remove(unique(named), input);
  } catch (error) {
    if (!(error instanceof FileChanged)) throw error;
  }

  // Lines move, and the id stays with the grant.
  return readAndWrite(() => {
    const again = scanWithoutGit(project);
    return remove(unique(named.map(({ id }) => findGrant(id, again))), input);
  });
}

/** All of them go, or none. */
function remove(grants: readonly RatedGrant[], input: Input): Result[] {
  const { fixes, approvals, loosens } = planRevoke(grants);
  if (loosens.length > 0 && !input.has('yes')) {
    const lines = [
      'Removing it would widen something else:',
      ...loosens.map((text) => `  ${text}`),
      'Add --yes to go ahead.',
    ];
    throw new UserError(lines.join('\n'));
  }

  const write = prepareWrites(fixes);
  if (input.has('dry-run')) return grants.map((rated) => ({ rated, outcome: 'checked' }));
  write();
  const pending = removeApprovals(approvals, thisMachine(), process.argv[1] ?? '');
  return grants.map((rated) => {
    const stillCounts = pending > 0 && approvals.includes(rated.grant);
    return { rated, outcome: stillCounts ? 'pending' : 'removed' };
  });
}

function resultJson({ rated, outcome }: Result): object {
  const { id, path, line, grant } = rated;
  return {
    grant: { id, path, line, text: grant.text },
    removed: outcome === 'removed',
    pending: outcome === 'pending',
  };
}

function describe({ rated, outcome }: Result): string {
  const what = `${rated.grant.text} from ${whereOf(rated)}`;
  switch (outcome) {
    case 'checked':
      return `Would remove ${what}.`;
    case 'removed':
      return `Removed ${what}.`;
    case 'pending':
      return `Will remove ${what}. VS Code keeps it in memory, so it still counts until you quit VS Code altogether. Reloading a window is not enough.`;
  }
}
