// The requests that wait for an answer. A card is made once and left alone, so that focus and
// selection survive updates.
import { type Decision, openArtifact } from '../approval/harp.ts';
import type { Inbox } from '../approval/routes.ts';
import { deliver } from './answer.ts';
import { Card, unreadableCard } from './card.ts';
import { explain } from './client.ts';
import { announce, byId } from './dom.ts';
import { isInHistory, record } from './history.ts';
import type { Computer, Outcome } from './store.ts';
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

function close(item: Item, outcome: Outcome): void {
  if (!items.delete(item)) return;
  if (item.root.contains(document.activeElement)) {
    byId('requests-title').focus({ preventScroll: true });
  }
  item.root.remove();
  if (item.card) record(item.card.artifact, outcome);
  guardAll();
  showCount();
}

async function answer(item: Item, card: Card, decision: Decision['decision']): Promise<void> {
  card.isSending = true;
  card.say();

  const noun = decision === 'approve' ? 'approval' : 'denial';
  const onRetry = (): void =>
    card.say(`The relay is not answering. Still trying to send your ${noun}.`);
  try {
    close(item, await deliver(item.computer, card.artifact, decision, onRetry));
  } catch (error) {
    card.isSending = false;
    card.say(explain(error));
  }
}

async function add(computer: Computer, id: string, box: string): Promise<void> {
  const artifact = await openArtifact(computer.keys.box, id, box).catch(() => undefined);
  const isLate = artifact !== undefined && !(Date.now() < Date.parse(artifact.expiresAt));
  byId('clock').hidden = !isLate;
  if (isLate) {
    record(artifact, 'expired');
    return;
  }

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
      close(item, item.card && item.card.secondsLeft <= 2 ? 'expired' : 'gone');
    }
  }
  for (const { id, box } of requests) {
    if (!isInHistory(id) && !own().some((item) => item.id === id)) await add(computer, id, box);
  }
}

function tick(): void {
  for (const item of items) {
    item.card?.tick();
    if (item.card?.secondsLeft === 0 && !item.card.isSending) close(item, 'expired');
  }
}

export function startQueue(): void {
  setInterval(tick, 1000);
  new ResizeObserver(() => items.forEach(({ card }) => card?.guardIfMoved())).observe(
    document.body,
  );
  document.addEventListener('visibilitychange', () => {
    tick();
    guardAll();
  });
}
