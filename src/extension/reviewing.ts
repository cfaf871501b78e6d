import { type QuickPickItem, window } from 'vscode';
import { type Acceptable, listAcceptable, planReview, storeReview } from '../app/chosen-review.ts';
import { clip, count } from '../core/base/wording.ts';
import { describeChange } from '../core/drift/index.ts';
import type { Finding } from '../core/rules/results.ts';
import { mask } from '../core/secrets/mask.ts';
import type { Audits } from './audits.ts';
import type { Notices } from './notices.ts';
import { withoutIcons } from './plain-text.ts';
import { withProgress } from './progress.ts';
import type { Row } from './row.ts';

type Item = QuickPickItem & { acceptable: Acceptable };

type Clicked = Pick<Row, 'problem'>;

const MESSAGE_MS = 5000;

/** Lists the widenings outside git, or those of one row, and accepts the ones left ticked. */
export async function markReviewed(audits: Audits, notices: Notices, row?: Clicked): Promise<void> {
  await withProgress('Looking for widenings…', () => audits.refresh('baselines'));
  const listed = listAcceptable(audits.findings, audits.folders);
  const offered = row ? listed.filter((each) => isOfRow(each, row)) : listed;
  const others = row ? [] : audits.sources;

  const chosen = offered.length > 0 ? await choose(offered, audits) : [];
  if (!chosen) return;

  const plan = planReview(listed, new Set(chosen), others);
  await withProgress('Marking as reviewed…', async () => {
    await audits.refresh('baselines');
    storeReview(plan, audits.folders);
    await audits.refresh('baselines');
  });

  const [stuck] = plan.inseparable;
  if (stuck) {
    void notices.warn(
      `Nothing in ${audits.labelOf(stuck.finding)} was marked, since its widenings can only be accepted together. Revoke those that you do not want, then mark the rest.`,
    );
  }
  if (offered.length === 0) {
    void notices.inform(
      'There is no widening to review. One in a file that git has is settled by a commit.',
    );
  } else if (plan.accepted.length > 0) {
    const message = `Grantwatch marked ${count(plan.accepted.length, 'widening')} as reviewed.`;
    window.setStatusBarMessage(message, MESSAGE_MS);
  }
}

/** The row is from an earlier audit, so its findings are other objects. */
function isOfRow({ finding, widening }: Acceptable, { problem }: Clicked): boolean {
  const isSame = ({ source, rule, title, widening: shown }: Finding): boolean => {
    if (!shown || source.path !== finding.source.path) return false;
    if (rule === finding.rule && title === finding.title) return true;
    return shown.parts?.some(({ after }) => after && after.text === widening.after?.text) === true;
  };
  return problem?.some(isSame) === true;
}

/** Undefined if the user accepts none. */
async function choose(offered: Acceptable[], audits: Audits): Promise<Acceptable[] | undefined> {
  const items = offered.map((acceptable) => itemOf(acceptable, audits));
  const chosen = await window.showQuickPick(items, {
    canPickMany: true,
    ignoreFocusOut: true,
    matchOnDescription: true,
    title: `Mark ${count(offered.length, 'widening')} as reviewed?`,
    placeHolder: 'Untick what you do not accept, then press OK. That stays in view.',
  });
  return chosen?.length ? chosen.map(({ acceptable }) => acceptable) : undefined;
}

function itemOf(acceptable: Acceptable, audits: Audits): Item {
  const { widening, finding } = acceptable;
  return {
    acceptable,
    picked: true,
    label: withoutIcons(clip(mask(describeChange(widening)), 120)),
    description: withoutIcons(`${widening.risk} · ${audits.labelOf(finding)}`),
    detail: withoutIcons(mask(widening.detail)),
  };
}
