export function byId(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no #${id}.`);
  return found;
}

/** Strings become text nodes, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export function announce(message: string): void {
  const line = element('span', {}, `${message} `);
  byId('live').append(line);
  setTimeout(() => line.remove(), 5000);
}

/** Shows and announces a message, or hides its place when there is none. */
export function tell(place: HTMLElement, message = ''): void {
  if (message && message !== place.textContent) announce(message);
  place.textContent = message;
  place.hidden = !message;
}

/** Unlike `disabled`, this leaves the focus where it is. */
export const setEnabled = (button: HTMLElement, isEnabled: boolean): void =>
  button.setAttribute('aria-disabled', String(!isEnabled));

export function onPress(button: HTMLElement, action: () => unknown): void {
  button.addEventListener('click', () => {
    if (button.getAttribute('aria-disabled') !== 'true') action();
  });
}
