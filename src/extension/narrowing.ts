import { type Uri, window } from 'vscode';
import { type PricedChange, pricedChanges } from '../app/change-prices.ts';
import {
  type Left,
  type NarrowPlan,
  type PricedFile,
  broadGrants,
  planNarrow,
} from '../app/narrow.ts';
import { groupBy, unique } from '../core/base/collections.ts';
import { clip, count, listSome } from '../core/base/wording.ts';
import type { Fix } from '../core/fixes/fix.ts';
import { narrowed } from '../core/fixes/narrowing.ts';
import type { RatedGrant } from '../core/rules/results.ts';
import { inSlices } from '../workspace/slices.ts';
import type { Audits } from './audits.ts';
import type { Histories } from './histories.ts';
import { askForConsent, consent } from './history-consent.ts';
import { WITHOUT_HISTORIES, sheetOf } from './narrow-wording.ts';
import type { Notices } from './notices.ts';
import { pathOf, unsavedText } from './open-documents.ts';
import { withProgress } from './progress.ts';
import type { RefactorPreview, Sheet } from './refactor-preview.ts';
import type { Revoking } from './revoking.ts';
import { type Row, keyOf } from './row.ts';

type Proposal = NarrowPlan & { sheets: Sheet<PricedChange>[] };

/** Replaces broad grants by narrow ones. Nothing is written but what the user ticks. */
export class Narrowing {
  constructor(
    private readonly audits: Audits,
    private readonly histories: Histories,
    private readonly preview: RefactorPreview,
    private readonly revoking: Revoking,
    private readonly notices: Notices,
  ) {}

  narrowRows(rows: readonly Row[]): Promise<void> {
    return this.narrow(rows.flatMap((row) => row.grants));
  }

  narrowFile(uri = window.activeTextEditor?.document.uri): Promise<void> {
    return this.narrow(this.grantsIn(uri));
  }

  /** Takes on the broad ones among `grants`. */
  async narrow(grants: readonly RatedGrant[]): Promise<void> {
    const broad = broadGrants(grants);
    if (broad.length === 0) {
      void this.notices.inform('There is no broad grant to narrow here.');
      return;
    }
    const answer = await askForConsent();
    if (answer === 'ask') return;

    const { files, left, sheets } = await withProgress('Working out narrower rules…', () =>
      this.propose(broad),
    );
    this.tellLeft(left);
    if (files.length === 0) {
      if (left.length === 0) void this.notices.inform('Nothing to narrow.');
      return;
    }

    const ticked = await this.preview.choose(sheets);
    // The preview starts with no tick, and lets Apply be pressed all the same.
    if (ticked.length === 0) {
      void this.notices.inform('Nothing was changed. Only ticked changes are applied.');
      return;
    }
    const fixes = await withProgress('Checking the changes…', () => fixesFor(ticked, files));
    const isApplied = await this.revoking.apply(fixes);
    if (isApplied) this.tellNarrowed(ticked);
  }

  private grantsIn(uri: Uri | undefined): RatedGrant[] {
    const path = uri && pathOf(uri);
    return this.audits.grants.filter(({ source }) => source.path === path);
  }

  private async propose(grants: readonly RatedGrant[]): Promise<Proposal> {
    await this.histories.reread();
    const chosen = await this.asTheyAreNow(grants);

    const proposal: Proposal = { files: [], left: [], sheets: [] };
    for (const [folder, own] of groupBy(chosen, ({ source }) => this.audits.folderOf(source))) {
      const past = folder && (await this.histories.pastOf(folder));
      const { files, left } = await inSlices(planNarrow(own, { past }));
      proposal.files.push(...files);
      proposal.left.push(...left);
    }

    for (const file of proposal.files) {
      const changes = await inSlices(pricedChanges(file));
      const [first] = changes;
      if (first) proposal.sheets.push(sheetOf(this.audits.labelOf(first.rated), file, changes));
    }
    return proposal;
  }

  /** A file may have changed meanwhile: the user's settings do, to keep their consent. */
  private async asTheyAreNow(grants: readonly RatedGrant[]): Promise<RatedGrant[]> {
    await this.audits.reread(unique(grants.map(({ source }) => source.path)));
    const keys = new Set(grants.map(keyOf));
    return this.audits.grants.filter((rated) => keys.has(keyOf(rated)));
  }

  private tellLeft(left: readonly Left[]): void {
    const sentences = [...groupBy(left, ({ reason }) => reason)].map(([reason, alike]) => {
      const texts = alike.map(({ rated }) => clip(rated.grant.text, 60));
      return `Cannot narrow ${listSome(texts, 2)}. ${reason}`;
    });
    if (sentences.length > 0) void this.notices.warn(sentences.join(' '));
  }

  /** A file that could not be saved has a warning of its own. */
  private tellNarrowed(changes: readonly PricedChange[]): void {
    const saved = changes.filter(({ rated }) => unsavedText(rated.source.path) === undefined);
    if (saved.length === 0) return;

    const files = listSome(unique(saved.map(({ rated }) => this.audits.labelOf(rated))));
    const sentences = [`Narrowed ${count(saved.length, 'grant')} in ${files}.`];
    if (consent() !== 'yes') sentences.push(WITHOUT_HISTORIES);
    void this.notices.inform(sentences.join(' '));
  }
}

async function fixesFor(
  ticked: readonly PricedChange[],
  files: readonly PricedFile[],
): Promise<Fix[]> {
  const fixes: Fix[] = [];
  for (const { policy, fix } of files) {
    const own = ticked.filter(({ rated }) => rated.source === fix.source);
    if (own.length > 0) fixes.push(await inSlices(narrowed(policy, fix.source, own)));
  }
  return fixes;
}
