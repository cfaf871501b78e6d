import { type Disposable, TabInputText, type Uri, commands, window, workspace } from 'vscode';
import { reveal } from '../core/secrets/mask.ts';
import { listenForQuestions } from '../gate/ask/editor-channel.ts';
import type { Question } from '../gate/ask/question.ts';
import { toCorePath } from '../workspace/machine.ts';
import type { Documents } from './documents.ts';
import type { Notices } from './notices.ts';

const [ALLOW, DENY] = ['Allow', 'Deny'];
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

/** Answers when the gate does not use the agent's own prompt. It listens only while the gate is installed. */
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

  private async ask(
    { agent: name, folder, risk, reason, text }: Question,
    gone: Promise<void>,
  ): Promise<boolean> {
    const fits = text.length <= FITS && !text.includes('\n');
    const title = fits ? undefined : `Request ${++this.asked}`;
    this.waiting.add(gone);
    // An extension cannot close one notification, so the toasts are put away once no question is left.
    void gone.then(
      () =>
        this.waiting.delete(gone) &&
        this.waiting.size === 0 &&
        commands.executeCommand('notifications.hideToasts'),
    );
    // A notification cuts a long text short, so that is shown whole beside it.
    if (title) {
      const page = [
        `${name} wants to do this in ${folder}`,
        `${risk} risk: ${reason}`,
        '',
        ...text.split('\n'),
      ]
        .map(reveal)
        .join('\n');
      const uri = this.documents.readOnly(`/${title}.diff`, 'request', page);
      await window.showTextDocument(uri, { preserveFocus: true, preview: false });
      void gone.then(() => closeTabsOf(uri));
    }
    const choice = await this.notices.warn(
      `${name} wants to ${fits ? `run: ${text}` : `do what ${title} shows`} · ${risk} risk: ${reason}`,
      ALLOW,
      DENY,
    );
    if (!this.waiting.delete(gone) && choice === ALLOW) {
      void this.notices.inform(`${name} has stopped waiting for that answer.`);
    }
    return choice === ALLOW;
  }
}
