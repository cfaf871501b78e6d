import { type QuickPickItem, window } from 'vscode';
import { atLeast } from '../core/base/risk.ts';
import { clip, count, listSome } from '../core/base/wording.ts';
import { clutterOf, revocations, splitRefused } from '../core/fixes/bulk.ts';
import type { Fix } from '../core/fixes/fix.ts';
import { isRevocable, mayGuard } from '../core/fixes/revoke.ts';
import type { Grant } from '../core/model/grant.ts';
import { isDatabase } from '../core/model/source.ts';
import type { RatedGrant } from '../core/rules/results.ts';
import { isPending, revokeApprovals, startWaiter } from '../workspace/state-revocation.ts';
import type { Audits } from './audits.ts';
import type { Editing } from './editing.ts';
import type { Notices } from './notices.ts';
import { withoutIcons } from './plain-text.ts';
import type { Row } from './rows.ts';

const GO_AHEAD = 'Go ahead';

/** Takes grants back. Nothing here happens without a click. */
export class Revoking {
  constructor(
    private readonly audits: Audits,
    private readonly editing: Editing,
    private readonly notices: Notices,
    /** The command line's bundle, which waits for the editor to quit. */
    private readonly program: string,
  ) {}

  /** One grant goes at once. For a group or a selection, the user first sees what will go. */
  async revokeRows(rows: readonly Row[]): Promise<void> {
    const grants = this.revocable([...new Set(rows.flatMap((row) => row.grants))]);
    if (rows.length === 1 && !rows[0]?.children && grants.length === 1) {
      return this.revoke(grants, false);
    }
    return this.revokeChosen(
      'Revoke',
      grants,
      'There is nothing to revoke here. Guards always stay.',
    );
  }

  revokeHighRisk(): Promise<void> {
    return this.revokeChosen(
      'Revoke',
      this.revocable(this.audits.grants).filter(({ risk }) => risk === 'high'),
      'There is no high-risk grant.',
    );
  }

  tidy(row?: Row): Promise<void> {
    const clutter = clutterOf(row?.grants ?? this.audits.grants);
    const dangerous = new Set<Grant | undefined>(
      this.audits.grants.filter(({ risk }) => risk === 'high').map(({ grant }) => grant),
    );
    // The narrow rules under a dangerous one are what should be left once that one is revoked.
    const spared = clutter.filter(
      ({ cover, risk }) => dangerous.has(cover) && !atLeast(risk, 'medium'),
    );
    return this.revokeChosen('Tidy: remove', clutter, 'Nothing to tidy.', new Set(spared));
  }

  /** Writes fixes, after one question if they loosen anything. */
  async apply(fixes: readonly Fix[], agreed = false): Promise<boolean> {
    const loosens = fixes.flatMap((fix) => fix.loosens);
    if (
      loosens.length > 0 &&
      !agreed &&
      (await this.notices.warn(
        `This also loosens something: ${listSome(loosens)}.`,
        GO_AHEAD,
        'Cancel',
      )) !== GO_AHEAD
    ) {
      return false;
    }
    await this.editing.apply(fixes);
    return true;
  }

  async revoke(grants: readonly RatedGrant[], agreed: boolean): Promise<void> {
    const isApproval = ({ source }: RatedGrant): boolean => isDatabase(source);
    if (!(await this.apply(revocations(grants.filter((grant) => !isApproval(grant))), agreed))) {
      return;
    }
    const waiting = revokeApprovals(
      this.audits.machine,
      grants.filter(isApproval).map(({ grant }) => grant),
      Number(process.env.VSCODE_PID) || undefined,
    );
    if (grants.some(isApproval)) await this.audits.refresh('baselines');
    if (waiting === 0) {
      return void window.setStatusBarMessage(
        `Grantwatch removed ${count(grants.length, 'grant')}.`,
        5000,
      );
    }
    startWaiter(this.program);
    void this.notices.warn(
      `VS Code keeps approvals in memory, so ${count(waiting, 'approval')} will count until you quit VS Code altogether. Grantwatch removes ${waiting > 1 ? 'them' : 'it'} then. Reloading a window is not enough.`,
    );
  }

  private revocable(grants: readonly RatedGrant[]): RatedGrant[] {
    return grants.filter(
      ({ grant }) => isRevocable(grant) && !isPending(this.audits.machine, grant),
    );
  }

  private async revokeChosen(
    verb: string,
    all: readonly RatedGrant[],
    whenNone: string,
    spared = new Set<RatedGrant>(),
  ): Promise<void> {
    const { possible: grants, refused } = splitRefused(
      all.filter(({ grant, risk }) => !mayGuard(grant) || risk !== 'low'),
    );
    if (refused.length > 0) void this.notices.warn(listSome(refused, 2));
    if (grants.length === 0) return void (refused.length > 0 || this.notices.inform(whenNone));
    const loosens = revocations(grants.filter(({ source }) => !isDatabase(source))).flatMap(
      (fix) => fix.loosens,
    );
    const items = grants.map((rated): QuickPickItem & { rated: RatedGrant } => ({
      rated,
      picked: !spared.has(rated),
      label: withoutIcons(clip(rated.grant.text, 120)),
      detail: withoutIcons(
        `${this.audits.labelOf(rated)}:${rated.line} · ${rated.reason}${spared.has(rated) ? ', which is the one to revoke' : ''}`,
      ),
    }));
    const chosen = await window.showQuickPick(
      items.sort((a, b) => Number(b.picked) - Number(a.picked)),
      {
        canPickMany: true,
        ignoreFocusOut: true,
        title: `${verb} ${spared.size > 0 ? 'which grants' : count(grants.length, 'grant')}?${loosens.length > 0 ? ` This also loosens something: ${clip(listSome(loosens), 300)}` : ''}`,
        placeHolder: 'Untick what should stay, then press OK. Deny and ask rules always stay.',
      },
    );
    if (chosen?.length) {
      await this.revoke(
        chosen.map(({ rated }) => rated),
        loosens.length > 0,
      );
    }
  }
}
