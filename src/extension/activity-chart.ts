// Calls per day, stacked by risk. Each risk has a pattern as well as a colour.
import type { Day } from '../app/activity.ts';
import { type Risk, risks } from '../core/base/risk.ts';
import { count } from '../core/base/wording.ts';
import { type Html, html } from '../core/reports/html.ts';
import { dateInWords } from './use-wording.ts';

/** The worst lies on the axis, where days can be compared. */
const BOTTOM_UP = [...risks].reverse();

// Heights are in pixels and widths in percent, so that the text keeps its size at any width.
const HEIGHT = 200;
const AXIS_Y = 176;
const TALLEST = 156;
/** One high-risk call among a thousand must still be seen. */
const THINNEST = 4;
const DAYS_BETWEEN_DATES = 7;

const PATTERNS = html`<defs>
  <pattern id="stripes" width="5" height="5" patternUnits="userSpaceOnUse">
    <path d="M-1 1l2-2M0 5l5-5M4 6l2-2" />
  </pattern>
  <pattern id="dots" width="4" height="4" patternUnits="userSpaceOnUse">
    <circle cx="2" cy="2" r="0.9" />
  </pattern>
</defs>`;

const totalOf = ({ calls }: Day): number => risks.reduce((sum, risk) => sum + calls[risk], 0);

export const swatch = (risk: Risk): Html =>
  html`<svg class="swatch" width="12" height="12" aria-hidden="true">
    <rect class="${risk}" x="0.5" y="0.5" width="11" height="11" />
  </svg>`;

export function chart(days: readonly Day[]): Html {
  const most = Math.max(...days.map(totalOf), 1);
  const label = `Calls per day by risk, at most ${most} a day. The table below has the numbers.`;
  return html`<ul class="legend">
      ${BOTTOM_UP.map((risk) => legendEntry(risk, days))}
    </ul>
    <svg class="chart" width="100%" height="${HEIGHT}" role="img" aria-label="${label}">
      ${PATTERNS}
      <line x1="0" x2="100%" y1="${AXIS_Y}" y2="${AXIS_Y}" />
      ${days.map((day, index) => bar(day, index, days.length, most))}
    </svg>
    ${numbers(days)}`;
}

function legendEntry(risk: Risk, days: readonly Day[]): Html {
  const total = days.reduce((sum, { calls }) => sum + calls[risk], 0);
  return html`<li>${swatch(risk)} ${total} ${risk}</li>`;
}

function bar(day: Day, index: number, dayCount: number, most: number): Html {
  const percent = (inDays: number): string => `${((100 * inDays) / dayCount).toFixed(2)}%`;
  const present = BOTTOM_UP.filter((risk) => day.calls[risk] > 0);

  const pieces: Html[] = [];
  let top = AXIS_Y;
  for (const risk of present) {
    const height = Math.max(THINNEST, Math.round((TALLEST * day.calls[risk]) / most));
    top -= height;
    const x = percent(index + 0.15);
    pieces.push(
      html`<rect class="${risk}" x="${x}" y="${top}" width="${percent(0.7)}" height="${height}" />`,
    );
  }

  const middle = percent(index + 0.5);
  const date = dateInWords(day.start);
  const total = totalOf(day);
  if (total > 0) {
    pieces.push(html`<text class="total" x="${middle}" y="${top - 4}">${total}</text>`);
  }
  const daysAgo = dayCount - 1 - index;
  if (daysAgo % DAYS_BETWEEN_DATES === 0) {
    pieces.push(html`<text x="${middle}" y="${AXIS_Y + 17}">${date}</text>`);
  }

  const amounts = present.map((risk) => `${day.calls[risk]} ${risk}`);
  const summary = [count(total, 'call'), ...amounts].join(', ');
  return html`<g><title>${date}: ${summary}</title>${pieces}</g>`;
}

function numbers(days: readonly Day[]): Html {
  const row = ({ start, calls }: Day): Html =>
    html`<tr>
      <th scope="row">${dateInWords(start)}</th>
      ${BOTTOM_UP.map((risk) => html`<td>${calls[risk]}</td>`)}
    </tr>`;

  return html`<details id="numbers">
    <summary>Show as a table</summary>
    <table class="numbers">
      <tr>
        <th scope="col">Day</th>
        ${BOTTOM_UP.map((risk) => html`<th scope="col">${risk}</th>`)}
      </tr>
      ${days.filter((day) => totalOf(day) > 0).map(row)}
    </table>
  </details>`;
}
