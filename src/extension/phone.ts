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
import { describePending, nameOf } from '../gate/ask/phone/describe.ts';
import { startPairing, unpair } from '../gate/ask/phone/pair.ts';
import { AddressError, checkedUrl, signIn, signOut } from '../gate/ask/phone/session.ts';
import { checkStanding, knownStanding } from '../gate/ask/phone/standing.ts';
import { causeOf } from '../workspace/errors.ts';
import { stateFolder } from '../workspace/machine.ts';
import type { Notices } from './notices.ts';
import { pairingPage } from './pairing-page.ts';
import { type PhoneStatus, phoneStatus } from './phone-status.ts';

const SET_RELAY = 'Set Relay URL…';
const RECHECK_MS = 30_000;

const relaySetting = (name: string): string | undefined =>
  workspace.getConfiguration('grantwatch.relay').get<string>(name) || undefined;

/** The commands for the relay and the phones, and their state in the status bar. */
export class Phones implements Disposable {
  readonly item = window.createStatusBarItem('grantwatch.phone', StatusBarAlignment.Left, -2);
  private readonly subscriptions: Disposable[];
  private updates = 0;
  private recheck?: NodeJS.Timeout;

  constructor(
    private readonly home: string,
    private readonly notices: Notices,
  ) {
    this.item.name = 'Grantwatch phone';
    const watcher = workspace.createFileSystemWatcher(
      new RelativePattern(Uri.file(stateFolder({ home })), '{phone,phone-removals}.json'),
    );
    const update = (): void => void this.update();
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
    try {
      await signIn(this.home, url, token.trim(), {
        caFile: relaySetting('caFile'),
        insecure: acceptsAny === true ? true : undefined,
      });
    } catch (error) {
      if (!(error instanceof AddressError)) throw error;
      void this.notices.guarded(() => this.offerAnotherAddress(error))();
      return;
    }
    void this.notices.inform(`Signed in to ${url}.`);
    await this.update();
  }

  async signOut(): Promise<void> {
    const { signedOut, pending } = await signOut(this.home);
    const done = signedOut ? 'Signed out, and unpaired every phone.' : 'You are not signed in.';
    void this.notices.inform([done, ...pending.map(describePending)].join(' '));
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
      const { phone, replaced } = await pairing.finish(closed.signal);
      const instead = replaced.length > 0 ? ', in place of its earlier pairing' : '';
      void this.notices.inform(
        `Paired ${nameOf(phone)}${instead}. Held calls now go to your phone.`,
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
    if (!chosen) return;

    const pending = await unpair(this.home, [chosen.phone]);
    const done = `Unpaired ${chosen.phone.name}.`;
    void this.notices.inform([done, ...pending.map(describePending)].join(' '));
    await this.update();
  }

  async toggle(): Promise<void> {
    const account = accountOf(this.home);
    if (!account?.phones.length) return this.pair();
    switchPhone(this.home, !account.on);
    await this.update();
  }

  dispose(): void {
    this.updates++;
    clearTimeout(this.recheck);
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private async offerAnotherAddress({ message }: AddressError): Promise<void> {
    const advice = `If the address is wrong, change it with ${SET_RELAY}`;
    const chosen = await this.notices.warn(`${message} ${advice}`, SET_RELAY);
    if (chosen && (await this.setRelay())) await this.signIn();
  }

  /** The relay is left alone while the phones are off and no removal is pending. */
  private async status(): Promise<{ status?: PhoneStatus; mayChange: boolean }> {
    try {
      const { account, pending } = knownStanding(this.home);
      const mayChange = Boolean(account?.on) || pending.length > 0;
      const needsCheck = mayChange || account?.refusedAt !== undefined;
      const standing = needsCheck ? await checkStanding(this.home) : knownStanding(this.home);
      return { status: phoneStatus(standing), mayChange };
    } catch (error) {
      return {
        status: { state: 'error', tooltip: causeOf(error), isTrouble: true },
        mayChange: false,
      };
    }
  }

  private async update(): Promise<void> {
    const turn = ++this.updates;
    clearTimeout(this.recheck);
    const { status, mayChange } = await this.status();
    if (turn !== this.updates) return;

    // A window without the focus waits to get it, so that an idle editor does no work.
    if (mayChange && window.state.focused) {
      this.recheck = setTimeout(() => void this.update(), RECHECK_MS);
    }
    if (!status) return this.item.hide();

    const { state, tooltip, command, isTrouble } = status;
    Object.assign(this.item, {
      text: `$(device-mobile) Phone: ${state}`,
      tooltip,
      backgroundColor: isTrouble ? new ThemeColor('statusBarItem.warningBackground') : undefined,
      command,
    }).show();
  }
}
