import { commands } from 'vscode';
import { Auditor } from '../core/audit/auditor.ts';
import { groupBy } from '../core/base/collections.ts';
import { contains } from '../core/base/paths.ts';
import { atLeast } from '../core/base/risk.ts';
import { clip, count, listSome } from '../core/base/wording.ts';
import { type Widening, describeChange } from '../core/drift/index.ts';
import { undoing } from '../core/fixes/undo.ts';
import { type Source, inProject, isDatabase } from '../core/model/source.ts';
import { type Finding, byImportance } from '../core/rules/results.ts';
import { inSlices } from '../workspace/slices.ts';
import type { Audits } from './audits.ts';
import type { Documents } from './documents.ts';
import type { Notices } from './notices.ts';
import { documentOf } from './open-documents.ts';
import type { Change } from './outside-changes.ts';
import type { Revoking } from './revoking.ts';
import { settings } from './settings.ts';

const [SHOW, REVERT, DISMISS] = ['Show diff', 'Revert', 'Dismiss'];

const pathOfChange = ({ before, after }: Change): string => (after ?? before)?.path ?? '';

/** Warns when something other than the user widens a source. */
export class Alerts {
  constructor(
    private readonly audits: Audits,
    private readonly documents: Documents,
    private readonly revoking: Revoking,
    private readonly notices: Notices,
  ) {}

  async report(all: readonly Change[]): Promise<void> {
    const { liveAlerts, minimumRisk } = settings();
    if (!liveAlerts) return;
    if (all.some(({ returning }) => returning)) await this.audits.refresh('git');
    const changes = all.filter((change) => !isKnownCheckout(change));
    const findings = (await this.widened(changes, (change) => change.after)).filter(({ risk }) =>
      atLeast(risk, minimumRisk),
    );
    const [worst] = findings;
    if (!worst) return;

    const titles = findings
      .flatMap(({ widening }) => widening?.parts ?? widening ?? [])
      .map((widening) => clip(describeChange(widening), 80));
    const files = new Set(findings.map(({ source }) => source.path)).size;
    const where = `${this.audits.labelOf(worst)}${files > 1 ? ` and ${count(files - 1, 'other file')}` : ''}`;
    const choice = await this.notices.warn(
      `${listSome(titles)} (${worst.risk} risk) has just widened what ${worst.source.agent.name} may do, in ${where}.`,
      SHOW,
      REVERT,
      DISMISS,
    );
    if (choice === SHOW) await this.showDiff(worst, changes);
    if (choice === REVERT) await this.revert(changes, new Set(titles));
  }

  /** The widenings from each change's first state to the one that `latest` gives. Only the policies that they touch are audited. */
  private async widened(
    changes: readonly Change[],
    latest: (change: Change) => Source | null,
  ): Promise<Finding[]> {
    const findings: Finding[] = [];
    for (const [folder, own] of groupBy(changes, (change) => change.folder)) {
      if (!folder.input) continue;
      const paths = new Set(own.map(pathOfChange));
      const touched = own.flatMap(({ before, after }) => after ?? before ?? []);
      const applies = (source: Source): boolean =>
        source.agent.id === 'grantwatch' ||
        touched.some(
          (other) =>
            other.agent === source.agent &&
            !source.optional &&
            (!inProject(source) || contains(source.folder ?? '', other.folder ?? '')),
        );
      const sources = [
        ...folder.input.sources.filter((source) => !paths.has(source.path) && applies(source)),
        ...own.flatMap((change) => latest(change) ?? []),
      ];
      const committedSettings = [...(folder.input.baselines ?? [])].filter(([path]) =>
        sources.some((source) => source.path === path && source.agent.id === 'grantwatch'),
      );
      const baselines = new Map([
        ...committedSettings,
        ...own.map((change) => [pathOfChange(change), change.before] as const),
      ]);
      const audit = await inSlices(
        new Auditor().steps({
          context: folder.input.context,
          settings: settings(),
          sources,
          baselines,
          changesOnly: true,
        }),
      );
      findings.push(
        ...audit.findings.filter(
          ({ rule, source }) => rule === 'widened' && paths.has(source.path),
        ),
      );
    }
    return findings.sort(byImportance);
  }

  private async showDiff({ source, path }: Finding, changes: readonly Change[]): Promise<void> {
    const { before, after, inBuffer } =
      changes.find((change) => pathOfChange(change) === source.path) ?? {};
    // Unsaved edits would hide a change on disk.
    const isShown = after && (inBuffer ?? !documentOf(source.path)?.isDirty);
    const [left, right] = [
      this.documents.readOnly(source.path, 'before', before?.text ?? ''),
      isShown
        ? this.documents.uriOf(after)
        : this.documents.readOnly(source.path, 'after', after?.text ?? ''),
    ];
    await commands.executeCommand('vscode.diff', left, right, `${path}: before ↔ after`);
  }

  /** Takes back what the warning named, from the files as they are by now. */
  private async revert(changes: readonly Change[], named: ReadonlySet<string>): Promise<void> {
    await this.audits.reread(changes.map(pathOfChange));
    const current = (change: Change): Source | null =>
      (change.inBuffer ? change.folder.input?.sources : change.folder.saved)?.find(
        ({ path }) => path === pathOfChange(change),
      ) ?? null;
    const found = (await this.widened(changes, current))
      .flatMap(({ widening, policy }) =>
        (widening?.parts ?? (widening ? [widening] : [])).map((part) => ({ part, policy })),
      )
      .filter(({ part }) => named.has(clip(describeChange(part), 80)));
    const inFiles = found.filter(({ part }) => !isDatabase(part.source));
    await this.revoking.apply(
      [...groupBy(inFiles, ({ part }) => part.source).values()].flatMap((own) =>
        own[0]
          ? undoing(own[0].policy, own.map(({ part }) => part) as [Widening, ...Widening[]])
          : [],
      ),
    );
    const approvals = this.audits.grants.filter(
      ({ grant }) => isDatabase(grant.source) && found.some(({ part }) => part.after === grant),
    );
    if (approvals.length > 0) await this.revoking.revoke(approvals, false);
  }
}

/** HEAD moved, and took the file to a state that the user has had before. */
function isKnownCheckout(change: Change): boolean {
  const committed = change.folder.history?.committed.get(pathOfChange(change))?.text;
  const lines = (text: string | undefined): string | undefined => text?.replaceAll('\r\n', '\n');
  return (
    change.returning !== undefined &&
    committed !== change.returning.committed &&
    lines(committed) === lines(change.after?.text)
  );
}
