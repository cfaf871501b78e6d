// What surrounds the content of the Activity page: its style and its one script.
import type { Html } from '../core/reports/html.ts';
import { webviewPage } from './webview-page.ts';

const STYLE = `
body { max-width: 72em; margin: 0 auto; padding: 1em 2em 3em; line-height: 1.45;
  color: var(--vscode-editor-foreground);
  --line: var(--vscode-contrastBorder, var(--vscode-panel-border));
  --faint: var(--vscode-descriptionForeground);
  --high: var(--vscode-editorError-foreground);
  --medium: var(--vscode-editorWarning-foreground);
  --low: var(--vscode-editorInfo-foreground); }
header { display: flex; gap: 1em; align-items: center; justify-content: space-between; }
section { margin-top: 2em; }
h1 { margin: .4em 0 .2em; font-size: 1.8em; font-weight: 400; }
h2 { margin: 0 0 .4em; font-size: 1.15em; font-weight: 600; }
p { margin: .3em 0; }
small, .faint { color: var(--faint); font-size: inherit; }
small { display: block; }
code { padding: 0; background: none; color: inherit; overflow-wrap: anywhere;
  font-family: var(--vscode-editor-font-family); }
.empty { max-width: 38em; margin: 5em auto; text-align: center; }
.empty p { margin: .8em 0; }

table { width: 100%; border-collapse: collapse; table-layout: fixed; }
th { color: var(--faint); font-weight: 400; }
th, td { padding: .45em 1em .45em 0; border-bottom: 1px solid var(--line);
  text-align: left; vertical-align: top; overflow-wrap: anywhere; }
.risk { width: 6em; white-space: nowrap; }
.behind { width: 47%; padding-right: 0; }
.numbers { max-width: 28em; }
.grant { display: flex; gap: .3em 1em; justify-content: space-between; align-items: flex-start; }
.grant + .grant { margin-top: .5em; }
.actions { white-space: nowrap; }

button { padding: .2em .7em; border-radius: 3px; font: inherit; cursor: pointer;
  border: 1px solid var(--vscode-button-border, var(--line));
  color: var(--vscode-button-secondaryForeground);
  background: var(--vscode-button-secondaryBackground, transparent); }
button:hover { background: var(--vscode-button-secondaryHoverBackground); }
.empty button { padding: .4em 1em; color: var(--vscode-button-foreground);
  background: var(--vscode-button-background, transparent); }
summary { width: fit-content; margin-top: .5em; cursor: pointer;
  color: var(--vscode-textLink-foreground); }
:focus-visible { outline: 1px solid var(--vscode-focusBorder); outline-offset: 2px; }

.legend { display: flex; flex-wrap: wrap; gap: 0 1.5em; margin: 0 0 .8em; padding: 0;
  list-style: none; }
.swatch { margin-right: .2em; vertical-align: -1px; }
.chart { overflow: visible; }
.chart line { stroke: var(--faint); }
.chart text { fill: var(--faint); font-size: 11px; text-anchor: middle; }
rect.high { fill: var(--high); stroke: var(--high); }
rect.medium { fill: url(#stripes); stroke: var(--medium); }
rect.low { fill: url(#dots); stroke: var(--low); }
rect.safe { fill: transparent; stroke: var(--faint); }
#stripes path { stroke: var(--medium); stroke-width: 1.6; }
#dots circle { fill: var(--low); }
@media (max-width: 820px) { .grant { flex-direction: column; } }
@media (max-width: 640px) { .total { display: none; } .actions { white-space: normal; } }
`;

/** Passes clicks on. New content is a new document, so it also keeps the reader's place. */
const SCRIPT = `
const editor = acquireVsCodeApi();
const { focused, opened = [] } = editor.getState() ?? {};
for (const id of opened) document.getElementById(id)?.setAttribute('open', '');
const refocus = () => {
  if (document.activeElement !== document.body) return;
  document.getElementById(focused)?.focus({ preventScroll: true });
};
if (document.hasFocus()) refocus();
addEventListener('focus', refocus, { once: true });

const remember = () => editor.setState({
  focused: document.activeElement.id,
  opened: [...document.querySelectorAll('details[open]')].map(({ id }) => id),
});
addEventListener('focusin', remember);
addEventListener('toggle', remember, true);
addEventListener('click', ({ target }) => {
  const button = target.closest('button');
  if (button) editor.postMessage({ ...button.dataset });
});
`;

export const framed = (content: Html): string =>
  webviewPage({ title: 'Activity', style: STYLE, script: SCRIPT, content });
