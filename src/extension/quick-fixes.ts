import {
  CodeAction,
  CodeActionKind,
  type CodeActionProvider,
  type Diagnostic,
  Disposable,
  commands,
  languages,
  window,
} from 'vscode';
import { isReviewable } from '../app/chosen-review.ts';
import { ignoresAddedBy } from '../app/own-ignores.ts';
import { clip } from '../core/base/wording.ts';
import type { Opener } from '../core/fixes/guard.ts';
import { ignoring, offersFor } from '../core/fixes/offers.ts';
import { type Source, isDatabase, readSource } from '../core/model/source.ts';
import { type Problem, type RatedGrant, isAboutFile } from '../core/rules/results.ts';
import { inSlices } from '../workspace/slices.ts';
import { readText } from '../workspace/text-file.ts';
import type { Audits } from './audits.ts';
import { DIAGNOSTIC_SOURCE, underlineOf } from './diagnostics.ts';
import type { Documents } from './documents.ts';
import type { Notices } from './notices.ts';
import { unsavedText } from './open-documents.ts';
import { markReviewed } from './reviewing.ts';
import type { Revoking } from './revoking.ts';
import type { Row } from './row.ts';

type Choice = [title: string, run: () => Promise<unknown>];

const RUN = 'grantwatch.applyFix';

export function offerQuickFixes(
  audits: Audits,
  documents: Documents,
  revoking: Revoking,
  notices: Notices,
): Disposable {
  const openerFor =
    (beside: Source): Opener =>
    (path) => {
      const { project } = audits.folderOf(beside) ?? {};
      const placed = project?.locations.identify(project.root, path);
      return (
        placed && readSource({ ...placed, text: unsavedText(path) ?? readText(path)?.text ?? '' })
      );
    };

  const ignore = async ({ problem }: Pick<Row, 'problem'>, given?: unknown): Promise<void> => {
    if (!problem) return;
    const [{ source, rule }] = problem;
    const reason =
      typeof given === 'string'
        ? given
        : await window.showInputBox({
            title: 'Why is this acceptable?',
            validateInput: (text) => (text.trim() ? undefined : 'A reason is needed.'),
          });
    if (!reason) return;

    const root = audits.folderOf(source)?.project.root ?? '';
    const fix = ignoring(problem, reason, root, openerFor(source));
    await audits.whileIgnoring(ignoresAddedBy(fix), () => revoking.apply([fix]));
    if (rule === 'widened') {
      void notices.inform(
        'A change cannot hide itself, so a widening stays in view until it is committed or marked as reviewed.',
      );
    }
  };

  const choicesFor = async (problem: Problem): Promise<Choice[]> => {
    const [{ source, grant }] = problem;
    const ignoreIt: Choice = ['Ignore this finding, with a reason…', () => ignore({ problem })];
    if (isDatabase(source)) {
      const approvals = audits.grants.filter((rated) => rated.grant === grant);
      const revoke = (rated: RatedGrant): Choice => [
        `Revoke ${rated.grant.text}`,
        () => revoking.revoke([rated]),
      ];
      return [...approvals.map(revoke), ignoreIt];
    }

    if (isAboutFile(problem[0]) && isReviewable(problem[0], audits.folders)) {
      return [['Mark as Reviewed…', () => markReviewed(audits, notices, { problem })], ignoreIt];
    }

    const offers = await inSlices(offersFor(problem, openerFor(source)));
    const fixes = offers.map((offer): Choice => [
      offer.title,
      () => revoking.apply([offer.make()]),
    ]);
    return [...fixes, ignoreIt];
  };

  const actionsFor = async (problem: Problem, shown: Diagnostic[]): Promise<CodeAction[]> => {
    const diagnostics = shown.filter(({ range }) => range.isEqual(underlineOf(problem[0])));
    const choices = await choicesFor(problem);
    return choices.map(([title, run]) => {
      const action = new CodeAction(clip(title, 100), CodeActionKind.QuickFix);
      action.diagnostics = diagnostics;
      action.command = { title, command: RUN, arguments: [run] };
      return action;
    });
  };

  const provider: CodeActionProvider = {
    async provideCodeActions(document, _, { diagnostics }) {
      const ours = diagnostics.filter(({ source }) => source === DIAGNOSTIC_SOURCE);
      const lines = new Set(ours.map(({ range }) => range.start.line + 1));
      const problems = audits.problems.filter(
        ([lead]) =>
          (lines.has(lead.line) || isDatabase(lead.source) || isAboutFile(lead)) &&
          ours.some(({ range }) => range.isEqual(underlineOf(lead))) &&
          documents.uriOf(lead.source).toString() === document.uri.toString(),
      );
      const actions = await Promise.all(problems.map((problem) => actionsFor(problem, ours)));
      return actions.flat();
    },
  };
  return Disposable.from(
    languages.registerCodeActionsProvider(
      ['file', 'vscode-userdata', 'grantwatch'].map((scheme) => ({ scheme })),
      provider,
      { providedCodeActionKinds: [CodeActionKind.QuickFix] },
    ),
    commands.registerCommand(
      RUN,
      notices.guarded((run: () => Promise<unknown>) => run()),
    ),
    commands.registerCommand('grantwatch.ignore', notices.guarded(ignore)),
  );
}
