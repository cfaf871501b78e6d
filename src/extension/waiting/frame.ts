// What surrounds the cards of the Waiting Calls view: its style and its one script.
import { webviewPage } from '../webview-page.ts';

const STYLE = `
body { padding: 0; line-height: 1.4; overflow-wrap: anywhere;
  --line: var(--vscode-contrastBorder, var(--vscode-panel-border));
  --faint: var(--vscode-descriptionForeground); }
article { padding: 8px 12px 10px; }
article + article { border-top: 1px solid var(--line); }
header, footer { display: flex; flex-wrap: wrap; gap: 0 8px; align-items: center; }
header { position: sticky; top: 0; z-index: 1; padding: 2px 0;
  background: var(--vscode-sideBar-background); }
p, ul { margin: 4px 0; }
ul { padding-left: 16px; }
li + li { margin-top: 2px; }
.faint, details { color: var(--faint); }
.risk { color: var(--vscode-editorWarning-foreground); }
.risk[data-risk='high'], .late { color: var(--vscode-errorForeground); }
.clock { margin-left: auto; font-variant-numeric: tabular-nums; }
.late, .state { font-weight: 600; }
.caution { color: var(--vscode-editorWarning-foreground); }

.text, code { font-family: var(--vscode-editor-font-family); font-size: 12px; }
code { padding: 0; background: none; color: inherit; user-select: all; }
.text { margin: 6px 0; padding: 4px 0; border: 1px solid var(--line); border-radius: 3px;
  color: var(--vscode-editor-foreground); background: var(--vscode-editor-background); }
.text div { min-height: 1.4em; padding: 0 6px 0 calc(6px + 2ch); text-indent: -2ch;
  white-space: break-spaces; tab-size: 4; unicode-bidi: bidi-override; }
[data-sign='+'] { background: var(--vscode-diffEditor-insertedLineBackground); }
[data-sign='-'] { background: var(--vscode-diffEditor-removedLineBackground); }
mark { color: inherit; background: var(--vscode-inputValidation-warningBackground);
  outline: 1px solid var(--vscode-inputValidation-warningBorder); }

footer { position: relative; row-gap: 6px; margin-top: 8px; }
button { padding: 3px 14px; border-radius: 3px; font: inherit; cursor: pointer;
  border: 1px solid var(--vscode-button-border, var(--line));
  color: var(--vscode-button-secondaryForeground);
  background: var(--vscode-button-secondaryBackground, transparent); }
[data-action='allow'] { color: var(--vscode-button-foreground);
  background: var(--vscode-button-background, transparent); }
[aria-disabled='true'] { opacity: .5; cursor: default; }
.link { padding: 0; border: 0; background: none; color: var(--vscode-textLink-foreground); }
details { margin-top: 6px; }
summary { width: fit-content; cursor: pointer; }
:focus-visible { outline: 1px solid var(--vscode-focusBorder); outline-offset: 2px; }

/* A card that is answered keeps its size, so that nothing moves under the pointer. */
.state { position: absolute; }
.answered button, .answered .clock { visibility: hidden; }
.answered > :not(footer) { opacity: .5; }
`;

/**
 * Keeps the cards in step with the extension's list. A card that has just appeared or moved takes
 * no answer for a moment, since that click was meant for whatever was there before.
 */
const SCRIPT = `
const GUARD_MS = 1000;
const editor = acquireVsCodeApi();
const main = document.querySelector('main');
const guards = new WeakMap();
let lastReveal;

function guard(card) {
  const setDisabled = (value) => {
    for (const button of card.querySelectorAll('[aria-disabled]')) button.ariaDisabled = value;
  };
  setDisabled('true');
  clearTimeout(guards.get(card));
  guards.set(card, setTimeout(setDisabled, GUARD_MS, 'false'));
}

function setText(element, text = '') {
  if (element.textContent !== text) element.textContent = text;
}

function draw({ id, markup, clock, isLate, state }) {
  if (markup && !document.getElementById(id)) {
    main.insertAdjacentHTML('beforeend', markup);
    main.lastElementChild.id = id;
    guard(main.lastElementChild);
  }
  const card = document.getElementById(id);
  if (!card) return;
  card.classList.toggle('answered', Boolean(state));
  card.querySelector('.clock').classList.toggle('late', isLate);
  setText(card.querySelector('.clock'), clock);
  setText(card.querySelector('.state'), state);
}

addEventListener('message', ({ data: { cards, reveal } }) => {
  const gone = [...main.children].filter((card) => !cards.some(({ id }) => id === card.id));
  for (const card of gone) card.remove();
  cards.forEach(draw);

  const wanted = reveal?.count !== lastReveal && document.getElementById(reveal?.id);
  if (wanted) {
    lastReveal = reveal.count;
    wanted.scrollIntoView();
  }
  // The page may have scrolled, which moves even the cards above the one that went.
  if (gone.length > 0 || wanted) [...main.children].forEach(guard);
});
addEventListener('click', ({ target }) => {
  const button = target.closest('button');
  if (!button || button.ariaDisabled === 'true') return;
  editor.postMessage({ action: button.dataset.action, id: button.closest('article').id });
});
editor.postMessage({ action: 'ready' });
`;

export const emptyPage = (): string =>
  webviewPage({ title: 'Waiting Calls', style: STYLE, script: SCRIPT });
