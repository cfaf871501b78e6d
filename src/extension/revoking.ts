import { type QuickPickItem, window } from 'vscode';
import {
  type Selection,
  hasCopy,
  planRevoke,
  removeApprovals,
  revocableAmong,
  selectForBulk,
} from '../app/revoke.ts';
import { rememberRevoked, takenBy } from '../app/revoked.ts';
import { planTidy } from '../app/tidy.ts';
import { clip, count, listSome } from '../core/base/wording.ts';
import type { Fix } from '../core/fixes/fix.ts';
import { shownPath } from '../core/model/located.ts';
import type { Source } from '../core/model/source.ts';
import type { RatedGrant } from '../core/rules/results.ts';
import type { Audits } from './audits.ts';
import type { Editing } from './editing.ts';
import type { Notices } from './notices.ts';
import { unsavedText } from './open-documents.ts';
import { withoutIcons } from './plain-text.ts';
import { withBlockingProgress, withProgress } from './progress.ts';
import type { Row } from './row.ts';

type Item = QuickPickItem & { rated: RatedGrant };

interface Offer extends Selection {
  verb: string;
  /** These are listed too, but not ticked. */
  spare?: RatedGrant[];
  whenNone: string;
}

const GO_AHEAD = 'Go ahead';
const REMOVE_SERVER = 'Remove Server';
const SAVE = 'Save';
const CHECKING = 'Checking what can be removed';
const MESSAGE_MS = 5000;

const selectionOf = (grants: readonly RatedGrant[]): Thenable<Selection> =>
  withBlockingProgress(CHECKING, () => selectForBulk(grants));

const isUnsaved = ({ source }: { source: Source }): boolean =>
  unsavedText(source.path) !== undefined;

function sayRemoved(grants: readonly RatedGrant[]): void {
  if (grants.length === 0) return;
  window.setStatusBarMessage(`Grantwatch removed ${count(grants.length, 'grant')}.`, MESSAGE_MS);
}

/** Takes grants back. Nothing here happens without a click. */
export class Revoking {
  constructor(
    private readonly audits: Audits,
    private readonly editing: Editing,
    private readonly notices: Notices,
    /** The command line's bundle, which waits for the editor to quit. */
    private readonly program: string,
  ) {}

  revokeRows(rows: readonly Row[]): Promise<void> {
    const selected = new Set(rows.flatMap((row) => row.grants));
    return this.revokeGrants([...selected], rows.length === 1 && !rows[0]?.children);
  }

  /** One rule goes at once. For a group or a selection, the user first sees what will go. */
  async revokeGrants(selected: readonly RatedGrant[], isOneLeaf = true): Promise<void> {
    const grants = revocableAmong(selected, this.audits.machine);
    const [first] = grants;
    if (isOneLeaf && first && grants.length === 1) return this.revokeOne(first);

    const whenNone = 'There is nothing to revoke here. Guards always stay.';
    return this.offer({ verb: 'Revoke', whenNone, ...(await selectionOf(grants)) });
  }

  async revokeHighRisk(): Promise<void> {
    const highRisk = this.audits.grants.filter(({ risk }) => risk === 'high');
    const selection = await selectionOf(revocableAmong(highRisk, this.audits.machine));
    return this.offer({ verb: 'Revoke', whenNone: 'There is no high-risk grant.', ...selection });
  }

  async tidy(row?: Row): Promise<void> {
    const plan = await withBlockingProgress('Looking for rules to tidy', () =>
      planTidy(this.audits.grants, row?.grants),
    );
    return this.offer({ verb: 'Tidy: remove', whenNone: 'Nothing to tidy.', ...plan });
  }

  /** Writes fixes, after one question if they loosen anything. Returns whether it did. */
  async apply(fixes: readonly Fix[], agreed = false): Promise<boolean> {
    const loosens = fixes.flatMap((fix) => fix.loosens);
    if (loosens.length > 0 && !agreed) {
      const question = `This also loosens something: ${listSome(loosens)}.`;
      const choice = await this.notices.warn(question, GO_AHEAD, 'Cancel');
      if (choice !== GO_AHEAD) return false;
    }

    const takenByAll = (some: readonly Fix[]): RatedGrant[] =>
      some.flatMap((fix) => takenBy(fix, this.audits.grants));
    const taken = takenByAll(fixes);
    // A narrowed grant stays in the baseline, or the rules that replace it would be drift.
    const revoked = takenByAll(fixes.filter(({ narrows }) => !narrows));
    await withProgress('Writing the changes…', async () => {
      await this.editing.apply(fixes);
      this.remember(revoked);
      await this.audits.reread(fixes.map(({ source }) => source.path));
      if (revoked.some(({ risk }) => risk === 'high')) await this.audits.refresh('baselines');
    });

    const offerToSave = this.notices.guarded((source: Source) => this.offerToSave(source, taken));
    for (const { source, text } of fixes) {
      if (unsavedText(source.path) === text) void offerToSave(source);
    }
    return true;
  }

  async revoke(grants: readonly RatedGrant[], agreed = false): Promise<void> {
    const { fixes, approvals } = await withBlockingProgress(CHECKING, () => planRevoke(grants));
    const isApplied = await this.apply(fixes, agreed);
    if (!isApplied) return;

    const editorPid = Number(process.env.VSCODE_PID) || undefined;
    const pending = removeApprovals(approvals, this.audits.machine, this.program, editorPid);
    this.remember(grants.filter(({ grant }) => approvals.includes(grant)));
    if (approvals.length > 0) await this.audits.refresh('baselines');

    const copied = grants.filter((rated) => hasCopy(rated, grants));
    if (copied.length > 0) {
      const texts = listSome(copied.map(({ grant }) => clip(grant.text, 80)));
      void this.notices.warn(
        `The file still grants ${texts}, since it stood there more than once.`,
      );
    }

    if (pending === 0) {
      sayRemoved(grants.filter((rated) => !isUnsaved(rated) && !copied.includes(rated)));
      return;
    }
    const them = pending > 1 ? 'them' : 'it';
    void this.notices.warn(
      `VS Code keeps approvals in memory, so ${count(pending, 'approval')} will count until you quit VS Code altogether. Grantwatch removes ${them} then. Reloading a window is not enough.`,
    );
  }

  /** A server is more than a line: its settings and any token go with it. */
  private async revokeOne(rated: RatedGrant): Promise<void> {
    const { role, owner } = rated.grant;
    if (role === 'server') {
      const question = `Remove the MCP server "${owner}" from ${this.audits.labelOf(rated)}? Its whole entry goes, with any token in it.`;
      const choice = await this.notices.warn(question, REMOVE_SERVER, 'Cancel');
      if (choice !== REMOVE_SERVER) return;
    }
    await this.revoke([rated]);
  }

  private remember(grants: readonly RatedGrant[]): void {
    for (const fault of rememberRevoked(grants, this.audits.machine)) void this.notices.warn(fault);
  }

  /** The user's own unsaved edits are not ours to save. */
  private async offerToSave(source: Source, taken: readonly RatedGrant[]): Promise<void> {
    const folder = this.audits.folderOf(source);
    const onDisk = folder?.saved.find(({ path }) => path === source.path)?.grants ?? [];
    const stillThere = taken.filter(
      ({ grant }) =>
        grant.source.path === source.path &&
        onDisk.some(({ identity }) => identity === grant.identity),
    );

    const path = folder ? shownPath(source, folder.project.context) : source.path;
    const texts = listSome(stillThere.map(({ grant }) => clip(grant.text, 80)));
    const state = stillThere.length > 0 ? `still has ${texts}` : 'is unchanged';
    const choice = await this.notices.warn(
      `${this.audits.labelOf({ source, path })} has unsaved edits of yours, so it was not saved. The file on disk, which ${source.agent.name} reads, ${state}.`,
      SAVE,
    );
    if (choice !== SAVE) return;

    await this.editing.save(source.path);
    await this.audits.reread([source.path]);
  }

  /** Lists what would go, and removes what the user leaves ticked. */
  private async offer({ verb, remove, spare = [], refused, whenNone }: Offer): Promise<void> {
    if (refused.length > 0) void this.notices.warn(listSome(refused, 2));
    if (remove.length + spare.length === 0) {
      if (refused.length === 0) void this.notices.inform(whenNone);
      return;
    }

    const { loosens } = await withBlockingProgress(CHECKING, () => planRevoke(remove));
    const what = spare.length > 0 ? 'which grants' : count(remove.length, 'grant');
    let title = `${verb} ${what}?`;
    if (loosens.length > 0) {
      title += ` This also loosens something: ${clip(listSome(loosens), 300)}`;
    }

    const items = [
      ...remove.map((rated) => ({ ...this.itemOf(rated), picked: true })),
      ...spare.map((rated) => this.itemOf(rated)),
    ];
    const chosen = await window.showQuickPick(items, {
      canPickMany: true,
      ignoreFocusOut: true,
      title,
      placeHolder: 'Untick what should stay, then press OK. Deny and ask rules always stay.',
    });
    if (!chosen?.length) return;

    const grants = chosen.map(({ rated }) => rated);
    await this.revoke(grants, loosens.length > 0);
  }

  private itemOf(rated: RatedGrant): Item {
    return {
      rated,
      label: withoutIcons(clip(rated.grant.text, 120)),
      detail: withoutIcons(`${this.audits.labelOf(rated)}:${rated.line} · ${rated.reason}`),
    };
  }
}
