// The requests that wait for an answer. A card is made once and left alone, so that focus and
// selection survive updates.
import { type Decision, openArtifact } from '../approval/harp.ts';
import type { Inbox } from '../approval/routes.ts';
import { giveAnswer, sendUnsent } from './answer.ts';
import { Card, unreadableCard } from './card.ts';
import { announce, byId } from './dom.ts';
import { type Closing, drawHistory, entryOn, noteClosed, onHistoryChange } from './history.ts';
import type { Computer } from './store.ts';
import { visibleLine } from './visible.ts';

interface Item {
  computer: Computer;
  id: string;
  root: HTMLElement;
  /** An unreadable request has none. */
  card?: Card;
}

const items = new Set<Item>();

const guardAll = (): void => items.forEach(({ card }) => card?.guard());

function showCount(): void {
  document.title = items.size ? `(${items.size}) Grantwatch` : 'Grantwatch';
  byId('requests-title').textContent =
    items.size > 1 ? `Waiting for you (${items.size})` : 'Waiting for you';
}

function remove(item: Item): void {
  if (!items.delete(item)) return;
  if (item.root.contains(document.activeElement)) {
    byId('requests-title').focus({ preventScroll: true });
  }
  item.root.remove();
  guardAll();
  showCount();
}

async function close(item: Item, closing: Closing): Promise<void> {
  if (item.card) await noteClosed(item.computer, item.card.artifact, closing);
  remove(item);
}

/** The card leaves once the answer is in the history. */
async function answer(item: Item, card: Card, decision: Decision['decision']): Promise<void> {
  card.isSending = true;
  card.say();
  try {
    await giveAnswer(item.computer, card.artifact, decision);
  } catch {
    card.isSending = false;
    card.say('This browser could not store your answer, so it was not sent.');
  }
}

async function add(computer: Computer, id: string, box: string): Promise<void> {
  const artifact = await openArtifact(computer.keys.box, id, box).catch(() => undefined);
  const isLate = artifact !== undefined && !(Date.now() < Date.parse(artifact.expiresAt));
  byId('clock').hidden = !isLate;
  if (isLate) {
    await noteClosed(computer, artifact, 'expired');
    return;
  }
  // Another tab may have answered while the box was opened.
  if (entryOn(id)) return;

  const card: Card | undefined =
    artifact && new Card(artifact, (decision) => card && answer(item, card, decision));
  const item: Item = { computer, id, card, root: card?.root ?? unreadableCard(computer.name) };
  items.add(item);
  byId('queue').append(item.root);

  const kind = artifact ? `New ${artifact.payload.risk} risk` : 'Unreadable';
  announce(`${kind} request from ${visibleLine(computer.name)}.`);
  showCount();
}

/** Brings one computer's cards in line with its inbox. */
export async function showInbox(computer: Computer, requests: Inbox['requests']): Promise<void> {
  const own = (): Item[] => [...items].filter((item) => item.computer === computer);
  for (const item of own()) {
    // The computer withdraws a request as its time runs out, which this clock may see a little
    // later.
    if (!item.card?.isSending && !requests.some(({ id }) => id === item.id)) {
      await close(item, item.card && item.card.secondsLeft <= 2 ? 'expired' : 'gone');
    }
  }
  for (const { id, box } of requests) {
    if (!entryOn(id) && !own().some((item) => item.id === id)) await add(computer, id, box);
  }
}

/** For a pairing that has ended. Its calls may still be waiting. */
export async function dropRequestsOf(computer: Computer): Promise<void> {
  const own = [...items].filter((item) => item.computer === computer && !item.card?.isSending);
  for (const item of own) await close(item, 'unpaired');
}

function tick(): void {
  for (const item of items) {
    item.card?.tick();
    if (item.card?.secondsLeft === 0 && !item.card.isSending) void close(item, 'expired');
  }
  drawHistory();
}

/** A request that is in the history, by this tab or another, no longer waits. */
function followHistory(): void {
  for (const item of items) if (entryOn(item.id)) remove(item);
  sendUnsent();
}

export function startQueue(): void {
  onHistoryChange(followHistory);
  followHistory();
  setInterval(tick, 1000);
  new ResizeObserver(() => items.forEach(({ card }) => card?.guardIfMoved())).observe(
    document.body,
  );
  document.addEventListener('visibilitychange', () => {
    tick();
    guardAll();
  });
}
