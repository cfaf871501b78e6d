import type { Artifact, Decision } from '../approval/harp.ts';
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

/** One request on the screen. Its buttons come after the whole text, so that nobody answers without passing its end. */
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
    const { computer, folder, agent, risk, reason, text } = artifact.payload;
    const facts = Object.entries({ Computer: computer, Project: folder, Agent: agent }).flatMap(
      ([name, value]) => [element('dt', {}, name), element('dd', {}, visibleLine(value))],
    );
    const block = visibleBlock(text);
    const title = element('h3', { id: `title-${crypto.randomUUID()}` }, visibleLine(reason));
    this.root = element(
      'article',
      { class: 'panel', 'aria-labelledby': title.id },
      element(
        'p',
        { class: 'between' },
        element(
          'span',
          { class: 'risk', 'data-risk': risk },
          risk === 'safe' ? 'Safe' : `${risk.charAt(0).toUpperCase()}${risk.slice(1)} risk`,
        ),
        this.clock,
      ),
      title,
      element('dl', {}, ...facts),
      block,
      element('div', { class: 'actions' }, this.deny, this.allow),
      this.progress,
    );
    if (block.querySelector('mark')) {
      block.after(
        element(
          'p',
          { class: 'caution' },
          'This text holds hidden characters. They are spelled out and marked.',
        ),
      );
    }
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
    this.clock.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')} left`;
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
