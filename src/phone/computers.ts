// The list of paired computers, each with the watcher of its inbox.
import { fingerprint } from '../approval/pairing.ts';
import { closeChannel, isRefusal } from './client.ts';
import { announce, byId, element, onPress, setEnabled, tell } from './dom.ts';
import { offerPush, renewPush } from './push.ts';
import { showInbox } from './queue.ts';
import { type Computer, drop, load } from './store.ts';
import { visibleLine } from './visible.ts';
import { type Connection, Watcher } from './watcher.ts';

interface Row {
  computer: Computer;
  root: HTMLElement;
  label: HTMLElement;
  watcher: Watcher;
  state: Connection;
}

const LABELS: Record<Connection, string> = {
  offline: 'Reconnecting',
  connecting: 'Connecting',
  connected: 'Connected',
  unpaired: 'Unpaired',
};
const rows = new Set<Row>();

const stillPaired = (): Computer[] =>
  [...rows].filter(({ state }) => state !== 'unpaired').map(({ computer }) => computer);

function showState(label: HTMLElement, state: Connection): void {
  label.textContent = LABELS[state];
  label.dataset.state = state;
}

function showSummary(): void {
  for (const id of ['connection', 'requests', 'computers']) byId(id).hidden = !rows.size;
  byId('welcome').hidden = rows.size > 0;
  const worst = (['offline', 'connecting', 'connected'] as const).find((state) =>
    [...rows].some((row) => row.state === state),
  );
  showState(byId('connection'), worst ?? 'unpaired');
}

function setState(row: Row, state: Connection): void {
  if (state === row.state) return;
  const name = visibleLine(row.computer.name);
  if (state === 'unpaired') {
    tell(
      row.root.appendChild(element('p', { class: 'problem' })),
      `${name} has unpaired this phone. Remove it here, or pair again.`,
    );
    void showInbox(row.computer, []);
  } else if (state === 'offline' || row.state === 'offline') {
    announce(`${LABELS[state]} to ${name}.`);
  }

  row.state = state;
  showState(row.label, state);
  showSummary();
}

/** Asks the user and tells the relay. Returns whether to go on with the removal. */
async function confirmUnpairing(computer: Computer): Promise<boolean> {
  const name = visibleLine(computer.name);
  if (!confirm(`Remove ${name}? Its requests will no longer reach this phone.`)) return false;

  try {
    await closeChannel(computer);
    return true;
  } catch (error) {
    const isAlreadyClosed = isRefusal(error, 401, 404);
    if (isAlreadyClosed) return true;
    return confirm(
      `The relay cannot be reached, so ${name} will keep asking until you run “grantwatch unpair” there. Remove it anyway?`,
    );
  }
}

async function remove(row: Row): Promise<void> {
  const mayGo = row.state === 'unpaired' || (await confirmUnpairing(row.computer));
  if (!mayGo) return;

  row.watcher.stop();
  await drop('computers', row.computer.id);
  await showInbox(row.computer, []);
  rows.delete(row);
  row.root.remove();
  showSummary();
  byId(rows.size ? 'computers-title' : 'welcome-title').focus();
  announce(`Removed ${visibleLine(row.computer.name)}.`);
}

function addRow(computer: Computer): void {
  const name = visibleLine(computer.name);
  const label = element('p', { class: 'state' });
  const button = element('button', { type: 'button', 'aria-label': `Remove ${name}` }, 'Remove');
  const root = element(
    'li',
    {},
    element(
      'div',
      { class: 'between' },
      element('div', {}, element('h3', {}, name), label),
      button,
    ),
    element(
      'dl',
      {},
      element('dt', {}, 'Relay'),
      element('dd', {}, visibleLine(computer.relay)),
      element('dt', {}, 'Fingerprint'),
      element('dd', {}, element('code', {}, fingerprint(computer.keys.signerKeyId))),
    ),
  );
  const row: Row = {
    computer,
    root,
    label,
    state: 'connecting',
    watcher: new Watcher(
      computer,
      (requests) => showInbox(computer, requests),
      (state) => setState(row, state),
    ),
  };
  onPress(button, () => {
    setEnabled(button, false);
    return remove(row).finally(() => setEnabled(button, true));
  });
  showState(label, row.state);
  rows.add(row);
  byId('paired').append(root);
  void row.watcher.run();
}

export function addComputers(...computers: Computer[]): void {
  computers.forEach(addRow);
  showSummary();
  void renewPush(stillPaired());
}

export async function startComputers(): Promise<void> {
  addComputers(...(await load('computers')).sort((a, b) => a.pairedAt - b.pairedAt));
  offerPush(stillPaired);
  const wake = (): void => rows.forEach(({ watcher }) => watcher.wake());
  addEventListener('online', wake);
  document.addEventListener('visibilitychange', () => {
    if (!document.hidden) wake();
  });
}
