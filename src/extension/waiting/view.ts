import { type Disposable, type WebviewView, commands, window } from 'vscode';
import { count } from '../../core/base/wording.ts';
import type { Answer } from '../../gate/ask/editor-channel.ts';
import type { HeldCall, WaitingCalls } from './calls.ts';
import { cardOf } from './card.ts';
import { emptyPage } from './frame.ts';
import { secondsLeft, stateOf, timeLeft } from './wording.ts';

export const SHOW_WAITING = 'grantwatch.waiting.focus';
const LATE_SECONDS = 15;

export type Action = Answer | 'open';
type Message = { action: 'ready' } | { action: Action; id: string };

/** The Waiting Calls view, which is there only while it has a call, and its badge. */
export class WaitingView implements Disposable {
  /** A webview takes no badge until it has been opened, so a view that is never shown bears it. */
  private readonly badgeBearer = window.createTreeView<never>('grantwatch.waitingBadge', {
    treeDataProvider: { getChildren: () => [], getTreeItem: (item) => item },
  });
  private readonly registration = window.registerWebviewViewProvider('grantwatch.waiting', {
    resolveWebviewView: (view) => this.attach(view),
  });
  private view?: WebviewView;
  private hasCalls = false;
  /** The page scrolls to this call each time that the count goes up. */
  private reveal?: { id: string; count: number };
  /** The calls whose text the page has. */
  private drawn = new WeakSet<HeldCall>();

  constructor(
    private readonly calls: WaitingCalls,
    private readonly onPress: (id: string, action: Action) => unknown,
  ) {}

  get isInSight(): boolean {
    return this.view?.visible ?? false;
  }

  update(): void {
    const value = this.calls.waiting.length;
    const tooltip = `${count(value, 'call')} waiting for your answer`;
    this.badgeBearer.badge = value > 0 ? { value, tooltip } : undefined;

    const hasCalls = this.calls.listed.length > 0;
    if (hasCalls !== this.hasCalls) {
      this.hasCalls = hasCalls;
      void commands.executeCommand('setContext', 'grantwatch.hasCalls', hasCalls);
    }
    this.draw();
  }

  async show({ id }: HeldCall): Promise<void> {
    this.reveal = { id, count: (this.reveal?.count ?? 0) + 1 };
    this.draw();
    await commands.executeCommand(SHOW_WAITING);
  }

  dispose(): void {
    this.registration.dispose();
    this.badgeBearer.dispose();
  }

  private attach(view: WebviewView): void {
    this.view = view;
    view.onDidDispose(() => {
      if (this.view === view) this.view = undefined;
    });
    view.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [] };
    view.webview.onDidReceiveMessage((message: Message) => {
      if (message.action === 'ready') this.drawAfresh();
      else this.onPress(message.id, message.action);
    });
    view.webview.html = emptyPage();
  }

  /** The editor makes the page anew each time that the view comes into sight. */
  private drawAfresh(): void {
    this.drawn = new WeakSet();
    this.draw();
  }

  private draw(): void {
    if (!this.view) return;
    const { listed, waiting } = this.calls;
    this.view.description = waiting.length > 1 ? String(waiting.length) : undefined;

    const cards = listed.map((call) => {
      const seconds = secondsLeft(call);
      return {
        id: call.id,
        markup: this.drawn.has(call) ? undefined : cardOf(call.question).markup,
        clock: timeLeft(seconds),
        isLate: seconds !== undefined && seconds <= LATE_SECONDS,
        state: stateOf(call),
      };
    });
    this.drawn = new WeakSet(listed);
    void this.view.webview.postMessage({ cards, reveal: this.reveal });
  }
}
