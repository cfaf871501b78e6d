// One computer in the list.
import { fingerprint } from '../approval/pairing.ts';
import type { Status } from './computer-status.ts';
import { element, onPress, setEnabled, tell } from './dom.ts';
import type { Computer } from './store.ts';
import { visibleLine } from './visible.ts';

export function showLabel(place: HTMLElement, { label, state }: Status): void {
  place.textContent = label;
  place.dataset.state = state;
}

export function showNote(place: HTMLElement, note: Status['note']): void {
  place.className = note?.tone ?? '';
  tell(place, note?.text);
}

export class ComputerRow {
  readonly root: HTMLElement;
  private readonly name: string;
  private readonly label = element('p', { class: 'state' });
  private readonly note = element('p', { hidden: '' });
  private readonly button = element('button', { type: 'button' });

  constructor(computer: Computer, onRemove: () => Promise<void>) {
    this.name = visibleLine(computer.name);
    const heading = element('div', {}, element('h3', {}, this.name), this.label);
    const facts = element(
      'dl',
      {},
      element('dt', {}, 'Relay'),
      element('dd', {}, visibleLine(computer.relay)),
      element('dt', {}, 'Fingerprint'),
      element('dd', {}, element('code', {}, fingerprint(computer.keys.signerKeyId))),
    );
    const top = element('div', { class: 'between' }, heading, this.button);
    this.root = element('li', {}, top, facts, this.note);

    onPress(this.button, () => {
      setEnabled(this.button, false);
      return onRemove().finally(() => setEnabled(this.button, true));
    });
  }

  show(status: Status): void {
    showLabel(this.label, status);
    showNote(this.note, status.note);
    const action = status.state === 'removing' ? 'Forget' : 'Remove';
    this.button.textContent = action;
    this.button.setAttribute('aria-label', `${action} ${this.name}`);
  }
}
