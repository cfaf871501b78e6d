// What surrounds the content of the Make It Safe page: its style and its one script.
import type { Html } from '../../core/reports/html.ts';
import { webviewPage } from '../webview-page.ts';

const STYLE = `
body { max-width: 58em; margin: 0 auto; padding: 1em 2em 0; line-height: 1.45;
  color: var(--vscode-editor-foreground);
  --line: var(--vscode-contrastBorder, var(--vscode-panel-border));
  --faint: var(--vscode-descriptionForeground); }
h1 { margin: .4em 0 .2em; font-size: 1.8em; font-weight: 400; }
h2 { margin: 0 0 .3em; font-size: 1.1em; font-weight: 600; overflow-wrap: anywhere; }
section { margin-top: 1.4em; }
p { margin: .35em 0; overflow-wrap: anywhere; }
.verdict { font-size: 1.15em; font-weight: 600; }
.faint { color: var(--faint); }
code { padding: 0; background: none; color: inherit; font-family: var(--vscode-editor-font-family); }
ul { margin: 0; padding: 0 0 0 1.2em; list-style: none; }
li { display: flex; gap: 0 1em; }
li > * { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
li code { flex: 0 0 45%; }
li code:only-child { flex: auto; }
details li > * { white-space: normal; overflow-wrap: anywhere; }
summary { width: fit-content; margin-left: 1.2em; cursor: pointer;
  color: var(--vscode-textLink-foreground); }
label { display: block; width: fit-content; margin-left: .9em; cursor: pointer; }
input { vertical-align: -2px; accent-color: var(--vscode-button-background); }
.vscode-dark, .vscode-high-contrast:not(.vscode-high-contrast-light) { color-scheme: dark; }
.left { display: flex; gap: 1em; align-items: flex-start; justify-content: space-between;
  padding: .3em 0; border-top: 1px solid var(--line); }
.left button { flex: none; margin-top: .35em; }

footer { position: sticky; bottom: 0; display: flex; flex-wrap: wrap; gap: .6em; align-items: center;
  margin-top: 1.4em; padding: .8em 0; border-top: 1px solid var(--line);
  background: var(--vscode-editor-background); }
button { padding: .35em 1em; border-radius: 3px; font: inherit; cursor: pointer;
  border: 1px solid var(--vscode-button-border, var(--line));
  color: var(--vscode-button-secondaryForeground);
  background: var(--vscode-button-secondaryBackground, transparent); }
button:hover { background: var(--vscode-button-secondaryHoverBackground); }
button.main { color: var(--vscode-button-foreground);
  background: var(--vscode-button-background, transparent); }
button:disabled { opacity: .5; cursor: default; }
:focus-visible { outline: 1px solid var(--vscode-focusBorder); outline-offset: 2px; }
@media (max-width: 520px) { li { flex-direction: column; } }
`;

/**
 * Passes ticks and clicks on. A tick is answered by a new document, so until then nothing can be
 * pressed, and afterwards the reader's place is restored.
 */
const SCRIPT = `
const editor = acquireVsCodeApi();
const { scrolled = 0, focused } = editor.getState() ?? {};
editor.setState({});
scrollTo(0, scrolled);
document.getElementById(focused)?.focus({ preventScroll: true });

addEventListener('change', ({ target }) => {
  editor.setState({ scrolled: scrollY, focused: target.id });
  const ticked = [...document.querySelectorAll('input:checked')].map(({ id }) => id);
  for (const control of document.querySelectorAll('input, button.main')) control.disabled = true;
  document.getElementById('state').textContent = 'Working out the new price…';
  editor.postMessage({ action: 'tick', ticked });
});
addEventListener('click', ({ target }) => {
  const button = target.closest('button');
  if (button) editor.postMessage({ ...button.dataset });
});
`;

export const TITLE = 'Make It Safe';

export const framed = (content: Html): string =>
  webviewPage({ title: TITLE, style: STYLE, script: SCRIPT, content });
