import { Auditor } from '../core/audit/auditor.ts';
import { below, resolve } from '../core/base/paths.ts';
import { finish } from '../core/base/steps.ts';
import { didYouMean } from '../core/base/wording.ts';
import { isRevocable, revocation } from '../core/fixes/revoke.ts';
import { shownPath, whereOf } from '../core/model/located.ts';
import { isDatabase, isUnknown } from '../core/model/source.ts';
import type { Audit, RatedGrant } from '../core/rules/results.ts';
import { UserError } from '../workspace/errors.ts';
import { thisMachine } from '../workspace/machine.ts';
import { finishPending, revokeApprovals, startWaiter } from '../workspace/state-revocation.ts';
import { prepareWrite } from '../workspace/write-fix.ts';
import { type Command, type Input, TEXT_OR_JSON } from './command.ts';
import { projectFor } from './report.ts';
import { printResult } from './result.ts';
import { tell } from './terminal.ts';
import { whyUnread } from './unread.ts';

export const revoke: Command = {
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
    if (input.has('pending') && name === undefined) return (await finishPending(thisMachine()), 0);
    if (name === undefined) {
      throw new UserError('revoke needs PATH:LINE, or the id of a grant from scan --format json.');
    }
    const project = projectFor(input, '.');
    const rated = grantNamed(
      name,
      finish(new Auditor().steps({ context: project.context, sources: project.read() })),
    );
    const pending = isDatabase(rated.source)
      ? revokeApproval(rated, input)
      : removeFromFile(rated, input);
    const {
      id,
      path,
      line,
      grant: { text },
    } = rated;
    if (
      rated.source.grants.some(
        (other) => other !== rated.grant && other.identity === rated.grant.identity,
      )
    ) {
      tell(
        `${text} stands in this file more than once, and the others still grant it. tidy removes such copies.`,
      );
    }
    const done = input.has('dry-run') ? 'Would remove' : pending ? 'Will remove' : 'Removed';
    const note = pending
      ? ' VS Code keeps it in memory, so it still counts until you quit VS Code altogether. Reloading a window is not enough.'
      : '';
    return printResult(
      input,
      { grant: { id, path, line, text }, removed: done === 'Removed', pending },
      [`${done} ${text} from ${whereOf(rated)}.${note}`],
    );
  },
};

function grantNamed(name: string, audit: Audit): RatedGrant {
  const { grants, place } = audit;
  const [, path, line] = /^(.+):(\d+)$/s.exec(name) ?? [];
  const found = grants.filter((rated) =>
    path === undefined
      ? rated.id === name
      : below(rated.source.path, resolve(path, place)) === '' && rated.line === Number(line),
  );
  const [only, ...others] = found;
  if (!only) throw new UserError(whyNone(name, path, audit));
  if (others.length > 0) {
    throw new UserError(
      [
        `${name} holds several grants. Name one by its id:`,
        ...found.map(({ id, grant }) => `  ${id}  ${grant.text}`),
      ].join('\n'),
    );
  }
  return only;
}

function whyNone(name: string, path: string | undefined, { sources, place }: Audit): string {
  const source = sources.find((each) => below(each.path, resolve(path ?? name, place)) === '');
  if (source && source.problems.length > 0 && !source.root) return whyUnread(source, place);
  if (source) {
    return path === undefined ? `Name the line too, as ${name}:LINE.` : `${name} holds no grant.`;
  }
  if (path !== undefined) {
    return `${path} is not among the audited files.${didYouMean(
      path,
      sources.map((each) => shownPath(each, place)),
    )}`;
  }
  return [
    `No grant has the id ${name}. scan --format json lists them.`,
    ...sources.filter(isUnknown).map((each) => whyUnread(each, place)),
  ].join('\n');
}

function removeFromFile({ policy, grant }: RatedGrant, input: Input): false {
  const fix = revocation(policy, [grant]);
  if (fix.loosens.length > 0 && !input.has('yes')) {
    throw new UserError(
      [
        'Removing it would widen something else:',
        ...fix.loosens.map((text) => `  ${text}`),
        'Add --yes to go ahead.',
      ].join('\n'),
    );
  }
  const write = prepareWrite(fix);
  if (!input.has('dry-run')) write();
  return false;
}

function revokeApproval({ grant }: RatedGrant, input: Input): boolean {
  if (!isRevocable(grant)) {
    throw new UserError(`${grant.text} approves nothing. Switch it on or off in VS Code.`);
  }
  const isPending = !input.has('dry-run') && revokeApprovals(thisMachine(), [grant]) > 0;
  if (isPending) startWaiter(process.argv[1] ?? '');
  return isPending;
}
