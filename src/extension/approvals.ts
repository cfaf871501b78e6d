import { type Disposable, TabInputText, type Uri, commands, window, workspace } from 'vscode';
import { reveal } from '../core/secrets/mask.ts';
import { listenForQuestions } from '../gate/ask/editor-channel.ts';
import type { Question } from '../gate/ask/question.ts';
import { toCorePath } from '../workspace/machine.ts';
import type { Documents } from './documents.ts';
import type { Notices } from './notices.ts';

const ALLOW = 'Allow';
const DENY = 'Deny';
const FITS = 160;

const closeTabsOf = (uri: Uri): Thenable<boolean> =>
  window.tabGroups.close(
    window.tabGroups.all
      .flatMap(({ tabs }) => tabs)
      .filter(
        ({ input }) => input instanceof TabInputText && input.uri.toString() === uri.toString(),
      ),
    true,
  );

/**
 * Answers when the gate does not use the agent's own prompt. It listens only while the gate is
 * installed.
 */
export class Approvals implements Disposable {
  private close?: () => void;
  private folders = '';
  private asked = 0;
  private readonly waiting = new Set<Promise<void>>();

  constructor(
    private readonly home: string,
    private readonly documents: Documents,
    private readonly notices: Notices,
  ) {}

  listen(wanted: boolean): void {
    const folders = wanted
      ? (workspace.workspaceFolders ?? []).map(({ uri }) => toCorePath(uri.fsPath))
      : [];
    if (folders.join('\n') === this.folders) return;
    this.dispose();
    this.folders = folders.join('\n');
    this.close =
      folders.length > 0
        ? listenForQuestions(this.home, folders, (question, gone) => this.ask(question, gone))
        : undefined;
  }

  dispose(): void {
    this.close?.();
  }

  /** `gone` resolves once the gate has stopped waiting for an answer. */
  private async ask(question: Question, gone: Promise<void>): Promise<boolean> {
    const { agent: name, risk, reason, text } = question;
    this.waiting.add(gone);
    void gone.then(() => this.forget(gone));

    let wish = `run: ${text}`;
    // A notification cuts a long text short, so that is shown whole beside it.
    if (text.length > FITS || text.includes('\n')) {
      this.asked++;
      const title = `Request ${this.asked}`;
      await this.showWhole(title, question, gone);
      wish = `do what ${title} shows`;
    }

    const message = `${name} wants to ${wish} · ${risk} risk: ${reason}`;
    const choice = await this.notices.warn(message, ALLOW, DENY);
    const wasWaiting = this.waiting.delete(gone);
    if (!wasWaiting && choice === ALLOW) {
      void this.notices.inform(`${name} has stopped waiting for that answer.`);
    }
    return choice === ALLOW;
  }

  /** An extension cannot close one notification, so all are put away once no question is left. */
  private forget(gone: Promise<void>): void {
    const wasWaiting = this.waiting.delete(gone);
    if (wasWaiting && this.waiting.size === 0) {
      void commands.executeCommand('notifications.hideToasts');
    }
  }

  private async showWhole(title: string, question: Question, gone: Promise<void>): Promise<void> {
    const { agent: name, folder, risk, reason, text } = question;
    const heading = [`${name} wants to do this in ${folder}`, `${risk} risk: ${reason}`, ''];
    const page = [...heading, ...text.split('\n')].map(reveal).join('\n');
    const uri = this.documents.readOnly(`/${title}.diff`, 'request', page);
    await window.showTextDocument(uri, { preserveFocus: true, preview: false });
    void gone.then(() => closeTabsOf(uri));
  }
}
