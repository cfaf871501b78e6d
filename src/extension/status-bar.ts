import { type Disposable, StatusBarAlignment, ThemeColor, window } from 'vscode';
import { onlyOnDisk } from '../app/unsaved.ts';
import { atLeast } from '../core/base/risk.ts';
import { count } from '../core/base/wording.ts';
import type { Finding, Problem } from '../core/rules/results.ts';
import type { Audits } from './audits.ts';
import { FOCUS_VIEW } from './tree.ts';

export class StatusBar implements Disposable {
  readonly item = window.createStatusBarItem('grantwatch.permissions', StatusBarAlignment.Left, 0);
  private readonly subscription: Disposable;

  constructor(audits: Audits) {
    Object.assign(this.item, { name: 'Grantwatch', command: FOCUS_VIEW });
    this.subscription = audits.onDidChange(() => this.update(audits));
  }

  dispose(): void {
    this.subscription.dispose();
    this.item.dispose();
  }

  private update({ problems, grants, sources, hasFailed, folders }: Audits): void {
    const onDisk = onlyOnDisk(folders);
    const { summary, isAlarming } = summarise([...problems, ...onDisk.problems]);
    const whenEmpty = hasFailed ? 'unknown' : 'OK';
    this.item.text = `$(shield) Perms: ${summary || whenEmpty}`;
    this.item.backgroundColor = isAlarming
      ? new ThemeColor('statusBarItem.warningBackground')
      : undefined;
    const total = grants.length + onDisk.grants.length;
    this.item.tooltip = `Grantwatch read ${count(total, 'grant')} in ${count(sources.length, 'file')}. Click to review them.`;
    this.item.show();
  }
}

function summarise(problems: readonly Problem[]): { summary: string; isAlarming: boolean } {
  const having = (test: (finding: Finding) => boolean): Problem[] =>
    problems.filter((problem) => problem.some(test));
  const widened = having(({ rule }) => rule === 'widened' || rule === 'local-widens');
  const unrestricted = having(({ rule }) => rule === 'unrestricted');
  const off = having(({ rule, risk }) => rule === 'safety-off' && atLeast(risk, 'medium'));
  const unreadable = having(({ rule }) => rule === 'unreadable');

  const named = new Set([...widened, ...unrestricted, ...off, ...unreadable]);
  const others = problems.filter(
    (problem) => !named.has(problem) && atLeast(problem[0].risk, 'medium'),
  );

  const byLabel = { widened, unrestricted, 'safety off': off, unreadable, 'to review': others };
  const summary = Object.entries(byLabel)
    .filter(([, own]) => own.length > 0)
    .map(([label, own]) => `${own.length} ${label}`)
    .join(' · ');
  return { summary, isAlarming: widened.length + off.length > 0 };
}
