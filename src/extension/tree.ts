import {
  type Command,
  type Disposable,
  EventEmitter,
  MarkdownString,
  type Memento,
  ThemeColor,
  ThemeIcon,
  type TreeDataProvider,
  TreeItem,
  type TreeView,
  commands,
  env,
  window,
} from 'vscode';
import { isReviewable } from '../app/chosen-review.ts';
import { append } from '../core/base/collections.ts';
import type { Steps } from '../core/base/steps.ts';
import { clip } from '../core/base/wording.ts';
import { isRevocable } from '../core/fixes/revoke.ts';
import type { Grant } from '../core/model/grant.ts';
import { isDatabase } from '../core/model/source.ts';
import { sortByStake } from '../core/reports/at-stake/findings.ts';
import { escaped } from '../core/reports/markdown-text.ts';
import { type RatedGrant, isAboutFile } from '../core/rules/results.ts';
import type { Audits } from './audits.ts';
import { badgeFor, showCountBadges } from './count-badges.ts';
import { Folds } from './folds.ts';
import { agentRows } from './grant-rows.ts';
import type { Histories } from './histories.ts';
import { ProblemRows } from './problem-rows.ts';
import { protectionRows } from './protection-rows.ts';
import { ProtectionTables } from './protection-tables.ts';
import { type Row, narrowable, withUse } from './row.ts';
import { makeSafeRows, stakeRows } from './stake-rows.ts';
import { unsavedRows } from './unsaved-rows.ts';

export const FOCUS_VIEW = 'grantwatch.audit.focus';

const LOOKS: Record<Row['risk'], { icon: string; colour?: ThemeColor }> = {
  high: { icon: 'error', colour: new ThemeColor('problemsErrorIcon.foreground') },
  medium: { icon: 'warning', colour: new ThemeColor('problemsWarningIcon.foreground') },
  low: { icon: 'circle-small-filled' },
  safe: { icon: 'check' },
};

const BUTTON_COLOUR = new ThemeColor('textLink.foreground');

const OUT_OF_REACH: Row = {
  id: 'remote',
  label: "Copilot's saved approvals are out of reach",
  risk: 'safe',
  icon: 'info',
  hover: [
    "In a remote window, Copilot's saved tool approvals stay on your own computer, out of reach. Run Grantwatch in a local window to see them.",
  ],
  grants: [],
};

/** The rows above the Protections group, and those below it. */
interface Sections {
  first: Row[];
  rest: Row[];
}

function* rowsOf(audits: Audits): Steps<Sections> {
  const ratings = new Map<Grant, RatedGrant>();
  const byPath = new Map<string, RatedGrant[]>();
  for (const rated of audits.grants) {
    ratings.set(rated.grant, rated);
    append(byPath, rated.source.path, rated);
    yield;
  }

  const problems = new ProblemRows(audits, ratings);
  const { groups, minor, unaudited } = yield* sortByStake(audits.problems);
  const atStake = stakeRows(groups, problems);
  const first = [...makeSafeRows(atStake), ...unsavedRows(audits), ...atStake];
  yield;
  const rest = [
    ...agentRows(audits, byPath),
    ...problems.minorNotes(minor),
    ...problems.notAudited(unaudited),
    ...problems.accepted(),
  ];
  return { first, rest };
}

function commandOf(row: Row): Command | undefined {
  const { action, label } = row;
  if (action) {
    return { title: label, command: action.command, arguments: action.on ? [action.on] : [] };
  }
  const spot = row.children ? undefined : (row.spot ?? row.problem?.[0] ?? row.grants[0]);
  return spot && { title: 'Open', command: 'grantwatch.open', arguments: [spot] };
}

function iconOf({ icon, risk, action }: Row): ThemeIcon {
  return new ThemeIcon(icon ?? LOOKS[risk].icon, action ? BUTTON_COLOUR : LOOKS[risk].colour);
}

/** A screen reader sees neither the icon nor its colour. */
function spokenOf({ label, description, risk }: Row): string {
  return [label, risk !== 'safe' && `${risk} risk`, description].filter(Boolean).join(', ');
}

export class AuditTree implements TreeDataProvider<Row>, Disposable {
  private readonly changed = new EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  readonly view: TreeView<Row> = window.createTreeView('grantwatch.audit', {
    treeDataProvider: this,
    showCollapseAll: true,
    canSelectMany: true,
  });
  private sections: Sections = { first: [], rest: [] };
  private readonly protections: ProtectionTables;
  private readonly folds: Folds;
  private shownUses = '';
  private readonly subscriptions: Disposable[];

  constructor(
    private readonly audits: Audits,
    private readonly histories: Histories,
    memory: Memento,
  ) {
    this.folds = new Folds(this.view, memory);
    this.protections = new ProtectionTables(audits);
    this.subscriptions = [
      this.folds,
      showCountBadges(),
      this.protections,
      this.protections.onDidChange(() => this.changed.fire()),
      audits.addView(() => this.update()),
      histories.onDidChange(() => this.showUses()),
      this.view.onDidChangeVisibility(() => this.wantDetails()),
    ];
  }

  getChildren(parent?: Row): Row[] {
    if (parent) return parent.children?.() ?? [];
    this.wantDetails();
    const { first, rest } = this.sections;
    return [...first, ...protectionRows(this.protections.tables), ...rest];
  }

  getTreeItem(plain: Row): TreeItem {
    const row = this.withItsUse(plain);
    const item = new TreeItem(clip(row.label, 200), this.folds.stateOf(row));
    return Object.assign(item, {
      id: row.id,
      contextValue: this.abilitiesOf(row),
      description: row.description,
      resourceUri: row.count === undefined ? undefined : badgeFor(row.count),
      iconPath: iconOf(row),
      accessibilityInformation: { label: spokenOf(row) },
      tooltip: row.hover && new MarkdownString(row.hover.map((text) => escaped(text)).join('\n\n')),
      command: commandOf(row),
    });
  }

  dispose(): void {
    for (const each of [...this.subscriptions, this.view, this.changed]) each.dispose();
  }

  /** What takes long is worked out only for a view that is in sight. */
  private wantDetails(): void {
    this.wantUses();
    if (this.view.visible) void this.protections.ensureFresh();
  }

  private wantUses(): void {
    if (this.view.visible) void this.histories.ensureFresh();
  }

  /** A redraw closes a row's hover, and may lose a click. */
  private showUses(): void {
    this.wantUses();
    const { wording } = this.histories;
    if (wording === this.shownUses) return;
    this.shownUses = wording;
    this.changed.fire();
  }

  private withItsUse(row: Row): Row {
    const [rated] = row.grants;
    const isAboutMore = row.children ?? row.problem?.some(isAboutFile);
    return rated && !isAboutMore ? withUse(row, this.histories.useOf(rated)) : row;
  }

  /** The words that the menus in package.json look for. */
  private abilitiesOf({ grants, children, problem, offers = [] }: Row): string {
    const words: string[] = [...offers];
    if (narrowable(grants).length > 0) words.push('broad');
    if (grants.some(({ grant }) => isRevocable(grant))) words.push(children ? 'group' : 'grant');
    if (problem?.some((finding) => isReviewable(finding, this.audits.folders))) {
      words.push('reviewable');
    }
    if (problem && !problem[0].acceptedBecause) words.push('problem');
    return words.join(' ');
  }

  private *topRows(): Steps<Sections> {
    const { first, rest } = yield* rowsOf(this.audits);
    const outOfReach = env.remoteName !== undefined && !this.audits.sources.some(isDatabase);
    void commands.executeCommand('setContext', 'grantwatch.outOfReach', outOfReach);
    const hasRows = first.length + rest.length > 0;
    return { first, rest: hasRows && outOfReach ? [...rest, OUT_OF_REACH] : rest };
  }

  private *update(): Steps<void> {
    this.sections = yield* this.topRows();
    this.protections.outdate();
    const urgent = this.audits.problems.filter((problem) =>
      problem.some(({ risk, widening }) => risk === 'high' || widening),
    ).length;
    this.view.badge =
      urgent > 0 ? { value: urgent, tooltip: `${urgent} high-risk or widened` } : undefined;
    this.view.message = this.audits.notes.join(' ') || undefined;
    void commands.executeCommand('setContext', 'grantwatch.audited', true);
    this.changed.fire();
  }
}
