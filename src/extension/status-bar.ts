import { type Disposable, StatusBarAlignment, ThemeColor, window } from 'vscode';
import { statusOf } from '../app/status.ts';
import { onlyOnDisk } from '../app/unsaved.ts';
import { count } from '../core/base/wording.ts';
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
    const { summary, isAlarming } = statusOf([...problems, ...onDisk.problems]);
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
