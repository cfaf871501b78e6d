// One held call in the Waiting Calls view.
import { spellOut } from '../../core/base/invisible.ts';
import { Html, escapeHtml, html } from '../../core/reports/html.ts';
import type { Question } from '../../gate/ask/question.ts';
import { hiddenRun, isShort, reasonOf, visible } from './wording.ts';

const HUNK_START = /^@@ -\d/;

const marked = (line: string): string =>
  escapeHtml(line).replace(hiddenRun, (run) => `<mark>${spellOut(run)}</mark>`);

/** Each line is a block of its own, so that a wrapped line is told from a new one. */
function wholeText(text: string): Html[] {
  const lines = text.replace(/\n$/, '').split('\n');
  const hunksAt = lines.findIndex((line) => HUNK_START.test(line));
  return lines.map((line, index) => {
    const isInDiff = hunksAt >= 0 && index > hunksAt;
    const sign = isInDiff ? line.charAt(0) : '';
    return html`<div data-sign="${sign}">${new Html(marked(line))}</div>`;
  });
}

const when = (condition: unknown, content: Html): Html | undefined =>
  condition ? content : undefined;

/** The buttons come after the whole text, so that nobody allows it without passing its end. */
export function cardOf(question: Question): Html {
  const { agent, folder, risk, text } = question;
  const { heading, items, trust } = reasonOf(question);
  const list = html`<ul>
    ${items.map((item) => html`<li>${item}</li>`)}
  </ul>`;
  const caution = html`<p class="caution">Hidden characters are spelled out and marked.</p>`;
  const tab = html`<button class="link" data-action="open">Open in a Tab</button>`;
  const advice = html`<details>
    <summary>Always fine here?</summary>
    <p>To stop being asked, run <code>${trust}</code></p>
  </details>`;

  return html`<article aria-label="${agent}: ${heading}">
    <header>
      <b>${agent}</b>
      <span class="risk" data-risk="${risk}">${risk} risk</span>
      <span class="clock" role="timer"></span>
    </header>
    <p>${heading}</p>
    ${when(items.length > 0, list)}
    <p class="faint">in ${visible(folder)}</p>
    <div class="text" translate="no">${wholeText(text)}</div>
    ${when(visible(text) !== text, caution)}
    <footer>
      <button data-action="allow" aria-disabled="true">Allow</button>
      <button data-action="deny" aria-disabled="true">Deny</button>
      ${when(!isShort(question), tab)}
      <span class="state" role="status"></span>
    </footer>
    ${when(trust, advice)}
  </article>`;
}
