import type { Artifact } from '../approval/harp.ts';
import { announce, byId, element } from './dom.ts';
import { type Entry, type Outcome, drop, load, save } from './store.ts';
import { visibleLine } from './visible.ts';

const SHOWN = 10;
const EXCERPT_LENGTH = 120;
const LABELS: Record<Outcome, string> = {
  allowed: 'Allowed',
  denied: 'Denied',
  expired: 'Expired',
  gone: 'Closed elsewhere',
  unconfirmed: 'Answer not confirmed',
};

/**
 * Newest first. Those no longer shown stay until they expire, so that a relay cannot offer them
 * again.
 */
let entries: Entry[] = [];

/** A diff's first lines say no more than its file's name. */
const summaryOf = (excerpt: string): string =>
  excerpt.replace(/^--- (.+)\n\+\+\+ [^]*/, 'Edit of $1');

function row({ outcome, computer, excerpt, at }: Entry): HTMLElement {
  const when = new Date(at).toLocaleString(undefined, {
    month: 'short',
    day: 'numeric',
    hour: 'numeric',
    minute: '2-digit',
  });
  const summary = element(
    'p',
    { class: 'between' },
    element('strong', { class: 'outcome', 'data-outcome': outcome }, LABELS[outcome]),
    element('span', { class: 'soft' }, when),
  );
  return element(
    'li',
    {},
    summary,
    element('code', { class: 'excerpt' }, visibleLine(summaryOf(excerpt))),
    element('p', { class: 'soft' }, visibleLine(computer)),
  );
}

function show(entry: Entry): void {
  byId('entries').prepend(row(entry));
  byId('entries').children[SHOWN]?.remove();
  byId('history').hidden = false;
}

async function prune(): Promise<void> {
  const stale = entries.slice(SHOWN).filter(({ expiresAt }) => expiresAt < Date.now());
  entries = entries.filter((entry) => !stale.includes(entry));
  await Promise.all(stale.map(({ id }) => drop('history', id)));
}

export async function loadHistory(): Promise<void> {
  entries = (await load('history')).sort((a, b) => b.at - a.at);
  entries.slice(0, SHOWN).reverse().forEach(show);
}

export const isInHistory = (requestId: string): boolean =>
  entries.some(({ id }) => id === requestId);

export function record(
  { requestId, payload: { computer, text }, expiresAt }: Artifact,
  outcome: Outcome,
): void {
  if (isInHistory(requestId)) return;
  const excerpt = text.length > EXCERPT_LENGTH ? `${text.slice(0, EXCERPT_LENGTH)}…` : text;
  const entry = {
    id: requestId,
    outcome,
    computer,
    excerpt,
    at: Date.now(),
    expiresAt: Date.parse(expiresAt),
  };
  entries.unshift(entry);
  show(entry);
  announce(`${LABELS[outcome]}: the request from ${visibleLine(computer)}.`);
  save('history', entry)
    .then(prune, () => announce('The history could not be saved.'))
    .catch(reportError);
}
