import {
  CodeAction,
  type CodeActionContext,
  CodeActionKind,
  type CodeActionProvider,
  type Diagnostic,
  Disposable,
  type Range,
  type TextDocument,
  commands,
  languages,
} from 'vscode';
import { isReviewable } from '../app/chosen-review.ts';
import { unique } from '../core/base/collections.ts';
import { clip } from '../core/base/wording.ts';
import { offersFor } from '../core/fixes/offers.ts';
import { isDatabase } from '../core/model/source.ts';
import { type Problem, isAboutFile } from '../core/rules/results.ts';
import { inSlices } from '../workspace/slices.ts';
import type { Audits } from './audits.ts';
import { DIAGNOSTIC_SOURCE, underlineOf } from './diagnostics.ts';
import type { Documents } from './documents.ts';
import { type Ignoring, openerBeside } from './ignoring.ts';
import type { Narrowing } from './narrowing.ts';
import type { Notices } from './notices.ts';
import type { Protecting } from './protecting.ts';
import { markReviewed } from './reviewing.ts';
import type { Revoking } from './revoking.ts';
import { narrowable } from './row.ts';

interface Parts {
  audits: Audits;
  documents: Documents;
  narrowing: Narrowing;
  protecting: Protecting;
  revoking: Revoking;
  ignoring: Ignoring;
  notices: Notices;
}

interface Choice {
  title: string;
  run: () => Promise<unknown>;
}

const RUN = 'grantwatch.applyFix';
const SCHEMES = ['file', 'vscode-userdata', 'grantwatch'];

export function offerQuickFixes(parts: Parts): Disposable {
  const runChoice = parts.notices.guarded((run: Choice['run']) => run());
  return Disposable.from(
    commands.registerCommand(RUN, runChoice),
    languages.registerCodeActionsProvider(
      SCHEMES.map((scheme) => ({ scheme })),
      new QuickFixes(parts),
      { providedCodeActionKinds: [CodeActionKind.QuickFix] },
    ),
  );
}

function actionOf({ title, run }: Choice, diagnostics: Diagnostic[]): CodeAction {
  const action = new CodeAction(clip(title, 100), CodeActionKind.QuickFix);
  action.diagnostics = diagnostics;
  action.command = { title, command: RUN, arguments: [run] };
  return action;
}

const diagnosticsOf = ([lead]: Problem, shown: readonly Diagnostic[]): Diagnostic[] =>
  shown.filter(({ range }) => range.isEqual(underlineOf(lead)));

class QuickFixes implements CodeActionProvider {
  constructor(private readonly parts: Parts) {}

  async provideCodeActions(
    document: TextDocument,
    _range: Range,
    context: CodeActionContext,
  ): Promise<CodeAction[]> {
    const shown = context.diagnostics.filter(({ source }) => source === DIAGNOSTIC_SOURCE);
    const problems = this.problemsBehind(shown, document);

    const forAll = [...this.narrowings(problems), ...this.reapplying(problems)];
    const actions = forAll.map((choice) => actionOf(choice, shown));
    for (const problem of problems) {
      const choices = [...(await this.fixesFor(problem)), this.ignoreChoice(problem)];
      actions.push(...choices.map((choice) => actionOf(choice, diagnosticsOf(problem, shown))));
    }
    return actions;
  }

  private problemsBehind(shown: readonly Diagnostic[], document: TextDocument): Problem[] {
    const { audits, documents } = this.parts;
    const lines = new Set(shown.map(({ range }) => range.start.line + 1));
    // The line rules out most problems, at less cost than their underline.
    const mayBeShown = ([lead]: Problem): boolean =>
      lines.has(lead.line) || isDatabase(lead.source) || isAboutFile(lead);

    return audits.problems
      .filter(mayBeShown)
      .filter((problem) => diagnosticsOf(problem, shown).length > 0)
      .filter(([{ source }]) => documents.uriOf(source).toString() === document.uri.toString());
  }

  /** For the grants under the cursor or in the selection, and for all of their file. */
  private narrowings(problems: readonly Problem[]): Choice[] {
    const { audits, narrowing } = this.parts;
    const source = problems[0]?.[0].source;
    const inFile = narrowable(audits.grants.filter((rated) => rated.source === source));
    const marked = new Set(problems.flat().map(({ grant }) => grant));
    const isWholeFile = problems.some(([lead]) => isAboutFile(lead));
    const here = isWholeFile ? inFile : inFile.filter(({ grant }) => marked.has(grant));
    if (here.length === 0) return [];

    const title = here.length === 1 ? 'Narrow…' : `Narrow these ${here.length} grants…`;
    const choices = [{ title, run: () => narrowing.narrow(here) }];
    if (inFile.length > here.length) {
      choices.push({
        title: `Narrow all ${inFile.length} broad grants in this file…`,
        run: () => narrowing.narrow(inFile),
      });
    }
    return choices;
  }

  /** One fix serves every agent in which a protection fails. */
  private reapplying(problems: readonly Problem[]): Choice[] {
    const { protecting } = this.parts;
    const failed = problems.flatMap(([lead]) => protecting.failedIn(lead) ?? []);
    if (failed.length === 0) return [];
    const names = unique(failed.map(({ name }) => name)).join(', ');
    return [{ title: `Protect ${names} again…`, run: () => protecting.applyAgain(failed[0]) }];
  }

  private async fixesFor(problem: Problem): Promise<Choice[]> {
    const { audits, revoking, notices } = this.parts;
    const [lead] = problem;
    if (isDatabase(lead.source)) {
      const approvals = audits.grants.filter(({ grant }) => grant === lead.grant);
      return approvals.map((rated) => ({
        title: `Revoke ${rated.grant.text}`,
        run: () => revoking.revoke([rated]),
      }));
    }
    if (isAboutFile(lead) && isReviewable(lead, audits.folders)) {
      return [
        { title: 'Mark as Reviewed…', run: () => markReviewed(audits, notices, { problem }) },
      ];
    }

    const offers = await inSlices(offersFor(problem, openerBeside(lead.source, audits)));
    return offers.map((offer) => ({
      title: offer.title,
      run: () => revoking.apply([offer.make()]),
    }));
  }

  private ignoreChoice(problem: Problem): Choice {
    const run = (): Promise<void> => this.parts.ignoring.ignore(problem);
    return { title: 'Ignore this finding, with a reason…', run };
  }
}
