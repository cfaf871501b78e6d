// The list of paired computers, each with the watcher of its inbox. It follows the store, which all
// tabs share.
import { openArtifact } from '../approval/harp.ts';
import { type Inbox, PAIRING_SECONDS } from '../approval/routes.ts';
import { backoff, closeChannel, isRefusal } from './client.ts';
import { ComputerRow, showLabel, showNote } from './computer-row.ts';
import { CONFIRMING_MS, type Status, statusOf } from './computer-status.ts';
import { announce, byId, element } from './dom.ts';
import { onNotice } from './notices.ts';
import { type Pairing, UNCONFIRMED, forget, moveTo, pairings } from './pairings.ts';
import { offerPush, renewPush } from './push.ts';
import { dropRequestsOf, showInbox } from './queue.ts';
import { type Computer, onStoreChange } from './store.ts';
import { visibleLine } from './visible.ts';
import { type Connection, Watcher } from './watcher.ts';

interface Row {
  /** The same object for as long as the row lives. */
  computer: Pairing;
  view: ComputerRow;
  watcher: Watcher;
  isWatched: boolean;
  connection: Connection;
  /** The ids of the requests that are shown for it. */
  shown: string[];
}

/** The page's heading shows the first of these that any computer is in. */
const RANKS = ['offline', 'connecting', 'connected', 'unconfirmed', 'removing', 'unpaired'];
/** A claim that is older was left by a tab that is gone. */
const CLAIMING_MS = 15_000;
/** A relay's refusal may pass, so it is asked again. */
const RECHECK_MS = 30_000;

const rows = new Map<string, Row>();
/** The pairing just made in this tab, whose progress is told at the top of the page. */
let followed: string | undefined;
/** The ids of the computers for which pushes were last set up. */
let subscribed = '';
const banner = element('p', { id: 'pairing-progress', hidden: '' });

const statusIn = ({ computer, connection }: Row): Status => statusOf(computer, connection);
const isRemoving = ({ computer }: Row): boolean => computer.stage === 'removing';

const stillPaired = (): Computer[] =>
  [...rows.values()]
    .filter((row) => row.connection !== 'unpaired' && !isRemoving(row))
    .map(({ computer }) => computer);

function renewPushIfChanged(): void {
  const computers = stillPaired();
  const ids = computers.map(({ id }) => id).join();
  if (ids !== subscribed) void renewPush(computers);
  subscribed = ids;
}

function progressOf(row: Row): Status['note'] {
  const done = { text: `Paired with ${visibleLine(row.computer.name)}.`, tone: 'done' } as const;
  return statusIn(row).note ?? done;
}

function render(): void {
  const all = [...rows.values()];
  for (const id of ['connection', 'computers']) byId(id).hidden = all.length === 0;
  byId('welcome').hidden = all.length > 0;
  byId('requests').hidden = stillPaired().length === 0;
  renewPushIfChanged();

  const latest = all.find(({ computer }) => computer.id === followed);
  showNote(banner, latest && progressOf(latest));
  for (const row of all) {
    row.view.show(row === latest ? { ...statusIn(row), note: undefined } : statusIn(row));
  }
  const [worst] = all.map(statusIn).sort((a, b) => RANKS.indexOf(a.state) - RANKS.indexOf(b.state));
  if (worst) showLabel(byId('connection'), worst);
}

/**
 * A computer that pairs the same phone again closes the earlier channel. One that only has the same
 * name does not, and so stays.
 */
function isReplaced({ computer: earlier, connection }: Row): boolean {
  const replaces = ({ computer: later, connection: itsConnection }: Row): boolean =>
    itsConnection === 'connected' &&
    later.name === earlier.name &&
    later.relay === earlier.relay &&
    later.pairedAt > earlier.pairedAt &&
    Date.now() - later.pairedAt < PAIRING_SECONDS * 1000;
  return connection === 'unpaired' && [...rows.values()].some(replaces);
}

async function discard({ computer }: Row): Promise<void> {
  await forget(computer.id);
  await sync();
}

function clearRequests(row: Row): void {
  row.shown = [];
  void dropRequestsOf(row.computer);
}

function setConnection(row: Row, connection: Connection): void {
  const staysUnpaired = row.connection === 'unpaired' && connection !== 'connected';
  if (connection === row.connection || staysUnpaired || isRemoving(row)) return;

  const name = visibleLine(row.computer.name);
  if (connection === 'unpaired') clearRequests(row);
  else if (connection === 'offline') announce(`Reconnecting to ${name}.`);
  else if (row.connection !== 'connecting') announce(`Connected to ${name}.`);
  row.connection = connection;

  const replaced = [...rows.values()].filter(isReplaced);
  if (replaced.length === 0) render();
  else for (const earlier of replaced) void discard(earlier);
}

async function confirmPairing({ id }: Computer): Promise<void> {
  await moveTo(undefined, id, UNCONFIRMED);
  await sync();
}

/** Only a computer that has stored the pairing can seal a request for it. */
async function confirmByRequest({ computer }: Row, requests: Inbox['requests']): Promise<void> {
  const opening = requests.map(({ id, box }) => openArtifact(computer.keys.box, id, box));
  const opened = await Promise.allSettled(opening);
  if (opened.some(({ status }) => status === 'fulfilled')) await confirmPairing(computer);
}

async function receive(row: Row, requests: Inbox['requests']): Promise<void> {
  if (row.computer.stage) await confirmByRequest(row, requests);
  if (isRemoving(row) || !rows.has(row.computer.id)) return;
  if (requests.length > 0 && followed) {
    followed = undefined;
    render();
  }

  // A computer of 0.2.0 that has paired this phone twice sends each request twice.
  const others = [...rows.values()].filter(
    (other) => other !== row && other.computer.relay === row.computer.relay,
  );
  const own = requests.filter(({ id }) => !others.some(({ shown }) => shown.includes(id)));
  row.shown = own.map(({ id }) => id);
  await showInbox(row.computer, own);
}

function watch(row: Row): void {
  if (row.isWatched) return;
  row.isWatched = true;
  void row.watcher.run().finally(() => (row.isWatched = false));
}

async function finishRemoval(row: Row): Promise<void> {
  row.watcher.stop();
  row.connection = 'connecting';
  clearRequests(row);
  if (followed === row.computer.id) followed = undefined;

  for (let failures = 0; rows.has(row.computer.id); failures++) {
    const isClosed = await closeChannel(row.computer).then(
      () => true,
      (error: unknown) => isRefusal(error, 401),
    );
    if (isClosed) return discard(row);

    row.connection = 'offline';
    render();
    await new Promise((resolve) => setTimeout(resolve, backoff(failures)));
  }
}

async function remove(row: Row): Promise<void> {
  const name = visibleLine(row.computer.name);
  if (isRemoving(row)) {
    const warning = `Stop trying? ${name} will keep asking until you run “grantwatch unpair” there.`;
    if (confirm(warning)) await discard(row);
  } else if (row.connection === 'unpaired') {
    await discard(row);
  } else if (confirm(`Remove ${name}? Its requests will no longer reach this phone.`)) {
    await moveTo('removing', row.computer.id);
    await sync();
  }
}

function addRow(computer: Pairing): void {
  const row: Row = {
    computer,
    view: new ComputerRow(computer, () => remove(row)),
    watcher: new Watcher(
      computer,
      (requests) => receive(row, requests),
      (connection) => setConnection(row, connection),
    ),
    isWatched: false,
    connection: 'connecting',
    shown: [],
  };
  rows.set(computer.id, row);
  byId('paired').append(row.view.root);
  if (isRemoving(row)) return void finishRemoval(row);

  watch(row);
  if (computer.stage) setTimeout(render, CONFIRMING_MS);
}

function dropRow(row: Row): void {
  const hadFocus = row.view.root.contains(document.activeElement);
  row.watcher.stop();
  clearRequests(row);
  rows.delete(row.computer.id);
  row.view.root.remove();
  render();
  if (hadFocus) byId(rows.size > 0 ? 'computers-title' : 'welcome-title').focus();
  if (!isReplaced(row)) announce(`Removed ${visibleLine(row.computer.name)}.`);
}

function updateRow(row: Row, { stage }: Pairing): void {
  if (stage === row.computer.stage) return;
  row.computer.stage = stage;
  if (stage === 'removing') void finishRemoval(row);
}

/** Brings the list in line with the store. */
async function sync(): Promise<void> {
  const stored = (await pairings()).filter(
    ({ stage, pairedAt }) => stage !== 'claiming' || Date.now() - pairedAt > CLAIMING_MS,
  );
  for (const row of rows.values()) {
    if (!stored.some(({ id }) => id === row.computer.id)) dropRow(row);
  }
  for (const pairing of stored) {
    const row = rows.get(pairing.id);
    if (row) updateRow(row, pairing);
    else addRow(pairing);
  }
  render();
}

/** Shows a pairing that this tab has just claimed. */
export async function follow({ id }: Computer): Promise<void> {
  followed = id;
  await sync();
}

function recheck(): void {
  for (const row of rows.values()) if (!isRemoving(row)) watch(row);
  void sync();
}

function wake(): void {
  for (const { watcher } of rows.values()) watcher.wake();
  recheck();
}

export async function startComputers(): Promise<void> {
  byId('welcome').before(banner);
  onNotice('paired', confirmPairing);
  await sync();

  offerPush(stillPaired);
  onStoreChange('computers', sync);
  setInterval(recheck, RECHECK_MS);
  addEventListener('online', wake);
  addEventListener('offline', wake);
  document.addEventListener('visibilitychange', () => {
    if (!document.hidden) wake();
  });
}
