import {
  ConfigurationTarget,
  type Disposable,
  RelativePattern,
  StatusBarAlignment,
  ThemeColor,
  Uri,
  ViewColumn,
  window,
  workspace,
} from 'vscode';
import { fingerprint } from '../approval/pairing.ts';
import { accountOf, signedIn, switchPhone } from '../gate/ask/phone/account.ts';
import { callRelay } from '../gate/ask/phone/client.ts';
import { startPairing, unpair } from '../gate/ask/phone/pair.ts';
import { checkedUrl, signIn, signOut } from '../gate/ask/phone/session.ts';
import { causeOf } from '../workspace/errors.ts';
import { stateFolder } from '../workspace/machine.ts';
import type { Notices } from './notices.ts';
import { pairingPage } from './pairing-page.ts';

const relaySetting = (name: string): string | undefined =>
  workspace.getConfiguration('grantwatch.relay').get<string>(name) || undefined;

/** The commands for the relay and the phones, and their state in the status bar. */
export class Phones implements Disposable {
  readonly item = window.createStatusBarItem('grantwatch.phone', StatusBarAlignment.Left, -2);
  private readonly subscriptions: Disposable[];
  private updates = 0;

  constructor(
    private readonly home: string,
    private readonly notices: Notices,
  ) {
    this.item.name = 'Grantwatch phone';
    const watcher = workspace.createFileSystemWatcher(
      new RelativePattern(Uri.file(stateFolder({ home })), 'phone.json'),
    );
    const update = (): void => void this.update();
    // The connection is tried when the window gets the focus, so that an idle editor does no work.
    this.subscriptions = [
      this.item,
      watcher,
      watcher.onDidCreate(update),
      watcher.onDidChange(update),
      watcher.onDidDelete(update),
      window.onDidChangeWindowState(({ focused }) => focused && update()),
    ];
    update();
  }

  async setRelay(given?: string): Promise<string | undefined> {
    const typed =
      given ??
      (await window.showInputBox({
        title: "The relay's URL",
        prompt:
          'A relay prints it at its start. Once the gate is installed, ~/.grantwatch/bin/grantwatch relay starts one.',
        value: relaySetting('url'),
        ignoreFocusOut: true,
      }));
    const url = typed && checkedUrl(typed.trim());
    if (url) {
      await workspace
        .getConfiguration('grantwatch.relay')
        .update('url', url, ConfigurationTarget.Global);
    }
    return url;
  }

  async signIn(given?: string): Promise<void> {
    const url = relaySetting('url') ?? (await this.setRelay());
    if (!url) return;
    const token =
      given ??
      (await window.showInputBox({
        title: `Sign in to ${url}`,
        prompt: 'The token that the relay prints',
        password: true,
        ignoreFocusOut: true,
      }));
    if (!token) return;

    const acceptsAny = workspace.getConfiguration('grantwatch.relay').get('acceptAnyCertificate');
    await signIn(this.home, url, token.trim(), {
      caFile: relaySetting('caFile'),
      insecure: acceptsAny === true ? true : undefined,
    });
    void this.notices.inform(`Signed in to ${url}.`);
    await this.update();
  }

  async signOut(): Promise<void> {
    void this.notices.inform(
      (await signOut(this.home))
        ? 'Signed out, and unpaired every phone.'
        : 'You are not signed in.',
    );
    await this.update();
  }

  async pair(): Promise<void> {
    if (!accountOf(this.home)) await this.signIn();
    if (!accountOf(this.home)) return;
    const page = relaySetting('pageUrl');
    const pairing = await startPairing(this.home, page && checkedUrl(page));
    const panel = window.createWebviewPanel('grantwatch.pair', 'Pair a Phone', ViewColumn.Active);
    const closed = new AbortController();
    panel.onDidDispose(() => closed.abort());
    panel.webview.html = pairingPage(pairing);
    try {
      const { name, keyId } = await pairing.finish(closed.signal);
      void this.notices.inform(
        `Paired ${name} (${fingerprint(keyId)}). Held calls now go to your phone.`,
      );
    } catch (error) {
      if (!closed.signal.aborted) throw error;
    } finally {
      panel.dispose();
    }
    await this.update();
  }

  async unpair(): Promise<void> {
    const items = signedIn(this.home).phones.map((phone) => ({
      label: phone.name,
      description: fingerprint(phone.keyId),
      phone,
    }));
    const chosen = await window.showQuickPick(items, {
      title: 'Unpair a phone',
      placeHolder: items.length > 0 ? undefined : 'No phone is paired',
    });
    if (chosen) await unpair(this.home, [chosen.phone]);
    await this.update();
  }

  async toggle(): Promise<void> {
    const account = accountOf(this.home);
    if (!account?.phones.length) return this.pair();
    switchPhone(this.home, !account.on);
    await this.update();
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private async update(): Promise<void> {
    const turn = ++this.updates;
    const show = (state: string, tooltip: string, isTrouble = false): void => {
      if (turn !== this.updates) return;
      const backgroundColor = isTrouble
        ? new ThemeColor('statusBarItem.warningBackground')
        : undefined;
      Object.assign(this.item, {
        text: `$(device-mobile) Phone: ${state}`,
        tooltip,
        backgroundColor,
        command: 'grantwatch.togglePhone',
      }).show();
    };
    try {
      const account = accountOf(this.home);
      if (!account) return this.item.hide();
      if (account.phones.length === 0) return show('not paired', 'Click to pair a phone.');
      if (!account.on) return show('off', 'Click to send held calls to your phone.');
      await callRelay(account.relay, 'GET', '/v1/me');
      show('on', `Connected to ${account.relay.url}. Click to switch off.`);
    } catch (error) {
      show('no connection', causeOf(error), true);
    }
  }
}
