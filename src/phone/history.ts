// What became of each request. The store is the truth, which all tabs share; this keeps a copy of
// it on the screen.
import type { Artifact } from '../approval/harp.ts';
import { type Receipt, excerptOf } from '../approval/notices.ts';
import { announce, byId, element } from './dom.ts';
import { onNotice } from './notices.ts';
import { outcomeOf, wordingOf } from './outcome.ts';
import {
  type Computer,
  type Entry,
  type Outcome,
  drop,
  load,
  onStoreChange,
  update,
} from './store.ts';
import { visibleLine } from './visible.ts';

const SHOWN = 10;

/**
 * Newest first. Those no longer shown stay until they expire, so that a relay cannot offer them
 * again.
 */
let entries: Entry[] = [];
/** What the list shows, so that it is left alone while that stays the same. */
let drawn = '';
const listeners: (() => void)[] = [];

export const historyEntries = (): readonly Entry[] => entries;
export const entryOn = (requestId: string): Entry | undefined =>
  entries.find(({ id }) => id === requestId);
export const onHistoryChange = (listener: () => void): unknown => listeners.push(listener);

/** The request that replaced it has the row. */
const hasRow = ({ receipt }: Entry): boolean => receipt?.ending.how !== 'replaced';

/** A diff's first lines say no more than its file's name. */
const summaryOf = (excerpt: string): string =>
  excerpt.replace(/^--- (.+)\n\+\+\+ [^]*/, 'Edit of $1');

function row(entry: Entry): HTMLElement {
  const { label, detail, tone } = wordingOf(entry);
  const when = new Date(entry.at).toLocaleString(undefined, {
    month: 'short',
    day: 'numeric',
    hour: 'numeric',
    minute: '2-digit',
  });
  const footnote = detail ? `${entry.computer} · ${detail}` : entry.computer;
  const summary = element(
    'p',
    { class: 'between' },
    element('strong', { class: 'outcome', 'data-outcome': tone }, label),
    element('span', { class: 'soft when' }, when),
  );
  return element(
    'li',
    {},
    summary,
    element('code', { class: 'excerpt' }, visibleLine(summaryOf(entry.excerpt))),
    element('p', { class: 'soft' }, visibleLine(footnote)),
  );
}

/** Some wording depends on the time. */
export function drawHistory(): void {
  const shown = entries.filter(hasRow).slice(0, SHOWN);
  const drawing = JSON.stringify(shown.map((entry) => [entry.id, wordingOf(entry)]));
  if (drawing === drawn) return;

  drawn = drawing;
  byId('entries').replaceChildren(...shown.map(row));
  byId('history').hidden = shown.length === 0;
}

async function refresh(): Promise<void> {
  entries = (await load('history')).sort((a, b) => b.at - a.at);
  drawHistory();
  for (const listener of listeners) listener();
}

async function prune(): Promise<void> {
  const shown = entries.filter(hasRow).slice(0, SHOWN);
  const stale = entries.filter((entry) => !shown.includes(entry) && entry.expiresAt < Date.now());
  await Promise.all(stale.map(({ id }) => drop('history', id)));
}

/** `change` is given the stored entry, and returns nothing to leave it as it is. */
export async function amend(
  id: string,
  change: (entry: Entry | undefined) => Entry | undefined,
): Promise<void> {
  const before = entryOn(id);
  const after = await update('history', id, change);
  await refresh();
  if (!after) return;

  const { label } = wordingOf(after);
  const isNews = hasRow(after) && label !== (before && wordingOf(before).label);
  if (isNews) announce(`${label}: the request from ${visibleLine(after.computer)}.`);
  await prune();
}

export const entryFor = (
  computer: Computer,
  { requestId, artifactHash, payload, expiresAt }: Artifact,
  outcome: Outcome,
): Entry => ({
  id: requestId,
  channel: computer.id,
  artifactHash,
  outcome,
  computer: payload.computer,
  excerpt: excerptOf(payload.text),
  at: Date.now(),
  expiresAt: Date.parse(expiresAt),
});

export type Closing = 'expired' | 'gone' | 'unpaired';

/** For a request that left with no answer from here. Its receipt may follow. */
export function noteClosed(
  computer: Computer,
  artifact: Artifact,
  closing: Closing,
): Promise<void> {
  const entry =
    closing === 'unpaired'
      ? { ...entryFor(computer, artifact, 'gone'), isCutOff: true }
      : entryFor(computer, artifact, closing);
  return amend(entry.id, (known) => (known ? undefined : entry)).catch(() =>
    announce('The history could not be saved.'),
  );
}

function withReceipt(computer: Computer, receipt: Receipt, known?: Entry): Entry | undefined {
  const { requestId: id, artifactHash, ending } = receipt;
  const entry = {
    id,
    channel: computer.id,
    artifactHash,
    computer: receipt.computer,
    excerpt: receipt.excerpt,
    at: Date.parse(receipt.endedAt),
    expiresAt: Date.parse(receipt.expiresAt),
    ...known,
  };
  const isForIt = entry.channel === computer.id && entry.artifactHash === artifactHash;
  // A call may end before the request that was to replace this one is made.
  const isSettled = entry.receipt && entry.receipt.ending.how !== 'replaced';
  if (!isForIt || isSettled) return undefined;

  const isOwn = 'signerKeyId' in ending && ending.signerKeyId === computer.keys.signerKeyId;
  const answer = entry.answer && { ...entry.answer, box: undefined };
  return { ...entry, answer, outcome: outcomeOf(ending), receipt: { ending, isOwn } };
}

export async function loadHistory(): Promise<void> {
  onNotice('receipt', (computer, receipt) =>
    amend(receipt.requestId, (known) => withReceipt(computer, receipt, known)),
  );
  onStoreChange('history', refresh);
  await refresh();
}
