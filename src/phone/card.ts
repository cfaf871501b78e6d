import type { Artifact, Decision, Payload } from '../approval/harp.ts';
import { element, onPress, setEnabled, tell } from './dom.ts';
import { visibleBlock, visibleLine } from './visible.ts';

const GUARD_MS = 600;
const LATE_SECONDS = 15;

export function unreadableCard(computer: string): HTMLElement {
  const advice = `It claims to be from ${visibleLine(computer)}, but was damaged or changed on the way. It cannot be allowed from this phone.`;
  return element(
    'article',
    { class: 'panel', 'aria-label': 'Unreadable request' },
    element('h3', {}, 'Unreadable request'),
    element('p', { class: 'problem' }, advice),
  );
}

function riskBadge(risk: Payload['risk']): HTMLElement {
  const capitalized = risk.charAt(0).toUpperCase() + risk.slice(1);
  const label = risk === 'safe' ? capitalized : `${capitalized} risk`;
  return element('span', { class: 'risk', 'data-risk': risk }, label);
}

const changeList = (items: readonly string[]): HTMLElement =>
  element('ul', { class: 'changes' }, ...items.map((item) => element('li', {}, visibleLine(item))));

const adviceOn = (trust: string): HTMLElement =>
  element(
    'p',
    { class: 'soft' },
    'If this is always fine in this project, run on the computer: ',
    element('code', {}, visibleLine(trust)),
  );

function factList({ computer, folder, agent }: Payload): HTMLElement {
  const list = element('dl', {});
  const facts = { Computer: computer, Project: folder, Agent: agent };
  for (const [name, value] of Object.entries(facts)) {
    list.append(element('dt', {}, name), element('dd', {}, visibleLine(value)));
  }
  return list;
}

function textWithCaution(text: string): HTMLElement[] {
  const block = visibleBlock(text);
  if (!block.querySelector('mark')) return [block];

  const caution = 'This text holds hidden characters. They are spelled out and marked.';
  return [block, element('p', { class: 'caution' }, caution)];
}

/**
 * One request on the screen. Its buttons come after the whole text, so that nobody answers without
 * passing its end.
 */
export class Card {
  readonly root: HTMLElement;
  private readonly clock = element('span', { class: 'clock', role: 'timer' });
  private readonly progress = element('p', { class: 'caution', hidden: '' });
  private readonly deny = element('button', { type: 'button', class: 'deny' }, 'Deny');
  private readonly allow = element('button', { type: 'button', class: 'allow primary' }, 'Allow');
  private guardTimer: ReturnType<typeof setTimeout> | undefined;
  private top = NaN;
  private sending = false;

  constructor(
    readonly artifact: Artifact,
    onDecision: (decision: Decision['decision']) => unknown,
  ) {
    const { risk, reason, outline, trust, text } = artifact.payload;
    const heading = visibleLine(outline?.lead ?? reason);
    const title = element('h3', { id: `title-${crypto.randomUUID()}` }, heading);
    this.root = element(
      'article',
      { class: 'panel', 'aria-labelledby': title.id },
      element('p', { class: 'between' }, riskBadge(risk), this.clock),
      title,
      ...(outline?.items.length ? [changeList(outline.items)] : []),
      factList(artifact.payload),
      ...textWithCaution(text),
      element('div', { class: 'actions' }, this.deny, this.allow),
      this.progress,
      ...(trust ? [adviceOn(trust)] : []),
    );

    for (const button of [this.deny, this.allow]) button.setAttribute('aria-describedby', title.id);
    onPress(this.deny, () => onDecision('reject'));
    onPress(this.allow, () => onDecision('approve'));
    this.tick();
    this.guard();
  }

  get secondsLeft(): number {
    return Math.max(0, Math.ceil((Date.parse(this.artifact.expiresAt) - Date.now()) / 1000));
  }

  get isSending(): boolean {
    return this.sending;
  }

  set isSending(sending: boolean) {
    this.sending = sending;
    this.guard();
  }

  tick(): void {
    const seconds = this.secondsLeft;
    const minutes = Math.floor(seconds / 60);
    const rest = String(seconds % 60).padStart(2, '0');
    this.clock.textContent = `${minutes}:${rest} left`;
    this.clock.classList.toggle('late', seconds <= LATE_SECONDS);
  }

  say(message?: string): void {
    tell(this.progress, message);
  }

  /** Ignores taps for a moment: they were meant for whatever was here before. */
  guard(): void {
    const enable = (isEnabled: boolean): void =>
      [this.deny, this.allow].forEach((button) => setEnabled(button, isEnabled));
    enable(false);
    clearTimeout(this.guardTimer);
    this.guardTimer = setTimeout(() => enable(!this.sending), GUARD_MS);
  }

  guardIfMoved(): void {
    if (this.allow.offsetTop !== this.top) this.guard();
    this.top = this.allow.offsetTop;
  }
}
