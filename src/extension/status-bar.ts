import { type Disposable, StatusBarAlignment, ThemeColor, window } from 'vscode';
import { atLeast } from '../core/base/risk.ts';
import { count } from '../core/base/wording.ts';
import type { RuleId } from '../core/model/rule-ids.ts';
import type { Problem } from '../core/rules/results.ts';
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

  private update({ problems, grants, sources, notes }: Audits): void {
    const having = (...rules: RuleId[]): Problem[] =>
      problems.filter((problem) =>
        problem.some(
          ({ rule, risk }) =>
            rules.includes(rule) && (rule !== 'safety-off' || atLeast(risk, 'medium')),
        ),
      );
    const [widened, unrestricted, off, unreadable] = [
      having('widened', 'local-widens'),
      having('unrestricted'),
      having('safety-off'),
      having('unreadable'),
    ];
    const named = new Set([...widened, ...unrestricted, ...off, ...unreadable]);
    const others = problems.filter(
      (problem) => !named.has(problem) && atLeast(problem[0].risk, 'medium'),
    );
    const parts = Object.entries({
      widened: widened,
      unrestricted: unrestricted,
      'safety off': off,
      unreadable: unreadable,
      'to review': others,
    }).flatMap(([label, own]) => (own.length > 0 ? `${own.length} ${label}` : []));
    const isAlarming = widened.length + off.length > 0;
    this.item.text = `$(shield) Perms: ${parts.join(' · ') || (notes.some((note) => note.startsWith('The audit failed')) ? 'unknown' : 'OK')}`;
    this.item.backgroundColor = isAlarming
      ? new ThemeColor('statusBarItem.warningBackground')
      : undefined;
    this.item.tooltip = `Grantwatch read ${count(grants.length, 'grant')} in ${count(sources.length, 'file')}. Click to review them.`;
    this.item.show();
  }
}
