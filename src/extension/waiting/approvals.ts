import { type Disposable, commands, workspace } from 'vscode';
import { count } from '../../core/base/wording.ts';
import {
  type Answer,
  type Ending,
  type TimedQuestion,
  listenForQuestions,
} from '../../gate/ask/editor-channel.ts';
import { toCorePath } from '../../workspace/machine.ts';
import type { Documents } from '../documents.ts';
import type { Notices } from '../notices.ts';
import { type HeldCall, WaitingCalls, isOpen, wasAnsweredHere } from './calls.ts';
import { ANSWER_CALL, WaitingStatus } from './status.ts';
import { openInTab } from './tab.ts';
import { type Action, WaitingView } from './view.ts';
import { isShort, toastOf, tooLate } from './wording.ts';

type Button = 'Allow' | 'Deny' | 'Show';

/**
 * Answers when the gate does not use the agent's own prompt. It listens only while the gate is
 * installed.
 */
export class Approvals implements Disposable {
  private readonly calls = new WaitingCalls(() => this.update());
  private readonly status = new WaitingStatus(this.calls);
  private readonly view: WaitingView;
  private readonly command: Disposable;
  /** Those whose toast has been neither pressed nor closed. */
  private readonly toasted = new WeakSet<HeldCall>();
  private close?: () => void;
  private folders = '';
  private isDisposed = false;

  constructor(
    private readonly home: string,
    private readonly documents: Documents,
    private readonly notices: Notices,
  ) {
    const press = notices.guarded((id: string, action: Action) => this.press(id, action));
    this.view = new WaitingView(this.calls, press);
    this.command = commands.registerCommand(ANSWER_CALL, press);
  }

  listen(wanted: boolean): void {
    const folders = wanted
      ? (workspace.workspaceFolders ?? []).map(({ uri }) => toCorePath(uri.fsPath))
      : [];
    if (folders.join('\n') === this.folders) return;
    this.close?.();
    this.folders = folders.join('\n');
    this.close =
      folders.length > 0
        ? listenForQuestions(this.home, folders, (question, gone) => this.ask(question, gone))
        : undefined;
  }

  dispose(): void {
    this.isDisposed = true;
    this.close?.();
    for (const each of [this.command, this.view, this.status]) each.dispose();
  }

  private update(): void {
    if (this.isDisposed) return;
    this.view.update();
    this.status.update();
  }

  private ask(question: TimedQuestion, gone: Promise<Ending>): Promise<boolean> {
    const { call, isAllowed } = this.calls.add(question, gone);
    void this.announce(call);
    void gone.then(() => this.afterEnd(call));
    return isAllowed;
  }

  private buttonsFor(call: HeldCall): Button[] {
    if (!this.calls.standsAlone(call)) return ['Show'];
    return isShort(call.question) ? ['Allow', 'Deny'] : ['Show', 'Deny'];
  }

  /** A toast that is closed, cleared or replaced gives no button, and that is no answer. */
  private async announce(call: HeldCall): Promise<void> {
    this.toasted.add(call);
    const button = await this.notices.warn(toastOf(call.question), ...this.buttonsFor(call));
    this.toasted.delete(call);

    if (button === 'Allow') this.answer(call, 'allow');
    else if (button === 'Deny') this.answer(call, 'deny');
    else if (button === 'Show' && call.ending) void this.notices.inform(tooLate(call));
    else if (button === 'Show') await this.view.show(call);
  }

  private async press(id: string, action: Action): Promise<void> {
    const call = this.calls.find(id);
    if (!call) void this.notices.inform('That call was already settled.');
    else if (action === 'open') await openInTab(this.documents, call);
    else this.answer(call, action);
  }

  private answer(call: HeldCall, answer: Answer): void {
    const isSent = this.calls.answer(call, answer);
    if (!isSent) void this.notices.inform(tooLate(call));
  }

  private async afterEnd(call: HeldCall): Promise<void> {
    if (this.isDisposed) return;
    if (this.toasted.has(call)) await this.hideToasts();

    const isOvertaken = call.sent && call.ending?.kind !== 'unknown' && !wasAnsweredHere(call);
    if (isOvertaken) void this.notices.warn(tooLate(call));
  }

  /** An extension cannot close one toast, so all are put away, and one tells of the calls left. */
  private async hideToasts(): Promise<void> {
    await commands.executeCommand('notifications.hideToasts');
    const others = this.calls.listed.filter(isOpen);
    if (others.length > 0 && !this.view.isInSight) void this.remindOf(others);
  }

  private async remindOf(others: readonly HeldCall[]): Promise<void> {
    for (const call of others) this.toasted.add(call);
    const message = `${count(others.length, 'call')} still waiting for your answer.`;
    if (!(await this.notices.warn(message, 'Show'))) return;

    const first = others.find(isOpen);
    if (first) await this.view.show(first);
    else void this.notices.inform('Those calls were already settled.');
  }
}
