import { checkLineStands, findGrant } from '../app/find-grant.ts';
import { hasCopy, planRevoke, removeApprovals } from '../app/revoke.ts';
import { rememberAndWithdraw } from '../app/revoked.ts';
import { scanWithoutGit } from '../app/scan.ts';
import { whereOf } from '../core/model/located.ts';
import type { RatedGrant } from '../core/rules/results.ts';
import { readAndWrite } from '../workspace/atomic-write.ts';
import { FileChanged, UserError } from '../workspace/errors.ts';
import { thisMachine } from '../workspace/machine.ts';
import { finishPending } from '../workspace/state-revocation.ts';
import { prepareWrites } from '../workspace/write-fix.ts';
import { type Command, type Input, TEXT_OR_JSON } from './command.ts';
import { projectFor } from './report.ts';
import { printResult } from './result.ts';
import { tell } from './terminal.ts';

type Outcome = 'removed' | 'pending' | 'checked';

export const revokeCommand: Command = {
  name: 'revoke',
  operands: '[PATH:LINE|ID]',
  summary: 'Remove one grant',
  flags: {
    'dry-run': { help: 'Check and say what would happen, but write nothing' },
    yes: { help: 'Go ahead even if removing it loosens something else' },
    pending: { help: 'Wait until VS Code quits, then remove the approvals that are pending' },
    ...TEXT_OR_JSON,
  },
  async run(input) {
    const [name] = input.operands;
    if (name === undefined && input.has('pending')) {
      await finishPending(thisMachine());
      return 0;
    }
    if (name === undefined) {
      throw new UserError('revoke needs PATH:LINE, or the id of a grant from scan --format json.');
    }

    const { rated, outcome } = revoke(name, input);
    if (outcome !== 'checked') {
      for (const fault of rememberAndWithdraw(rated, projectFor(input, '.'))) tell(fault);
    }
    const { id, path, line } = rated;
    const { text } = rated.grant;
    if (hasCopy(rated)) {
      tell(
        `${text} stands in this file more than once, and the others still grant it. tidy removes such copies.`,
      );
    }

    const json = {
      grant: { id, path, line, text },
      removed: outcome === 'removed',
      pending: outcome === 'pending',
    };
    return printResult(input, json, [describe(outcome, rated)]);
  },
};

function revoke(name: string, input: Input): { rated: RatedGrant; outcome: Outcome } {
  const project = projectFor(input, '.');
  const named = findGrant(name, scanWithoutGit(project));
  checkLineStands(name, named, performance.timeOrigin);
  try {
    return { rated: named, outcome: remove(named, input) };
  } catch (error) {
    if (!(error instanceof FileChanged)) throw error;
  }

  // Lines move, and the id stays with the grant.
  return readAndWrite(() => {
    const rated = findGrant(named.id, scanWithoutGit(project));
    return { rated, outcome: remove(rated, input) };
  });
}

function remove(rated: RatedGrant, input: Input): Outcome {
  const { fixes, approvals, loosens } = planRevoke([rated]);
  if (loosens.length > 0 && !input.has('yes')) {
    const lines = [
      'Removing it would widen something else:',
      ...loosens.map((text) => `  ${text}`),
      'Add --yes to go ahead.',
    ];
    throw new UserError(lines.join('\n'));
  }

  const write = prepareWrites(fixes);
  if (input.has('dry-run')) return 'checked';
  write();
  const pending = removeApprovals(approvals, thisMachine(), process.argv[1] ?? '');
  return pending > 0 ? 'pending' : 'removed';
}

function describe(outcome: Outcome, rated: RatedGrant): string {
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
