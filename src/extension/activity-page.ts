// The content of the Activity page. All that it is given is masked.
import type { Activity, AlikeCalls } from '../app/activity.ts';
import { DEFAULT_DAYS, type Unread, type UsageGrant } from '../app/usage.ts';
import { historyFormats } from '../core/agents/histories.ts';
import { agentById } from '../core/agents/index.ts';
import type { Risk } from '../core/base/risk.ts';
import { clip, count } from '../core/base/wording.ts';
import { isRevocable } from '../core/fixes/revoke.ts';
import { describeAction } from '../core/model/action.ts';
import { type Html, html } from '../core/reports/html.ts';
import type { RatedGrant } from '../core/rules/results.ts';
import { mask } from '../core/secrets/mask.ts';
import { chart, swatch } from './activity-chart.ts';
import { WHAT_IS_READ } from './history-consent.ts';
import { keyOf, narrowable } from './row.ts';
import { dateInWords, timesInWords, useInWords } from './use-wording.ts';

/** What a button asks for. `grant` is a key, as `keyOf` gives it. */
export interface Request {
  action: 'open' | 'narrow' | 'revoke' | 'revokeUnused' | 'refresh' | 'agree';
  grant?: string;
}

/** Names a grant's file and line. */
type WhereOf = (rated: RatedGrant) => string;

const FIRST_ROWS = 8;
const MOST_ROWS = 200;
const TEXT_WIDTH = 240;

function namesOf(agents: readonly string[]): string {
  const names = agents.map((id) => agentById(id)?.name ?? id);
  if (names.length <= 2) return names.join(' and ');
  return `${names.slice(0, -1).join(', ')}, and ${names.at(-1)}`;
}

const button = (action: Request['action'], label: string): Html =>
  html`<button id="${action}" data-action="${action}">${label}</button>`;

const alone = (title: string, content: Html): Html =>
  html`<div class="empty">
    <h1>${title}</h1>
    ${content}
  </div>`;

export const pageWithoutConsent = (): Html =>
  alone(
    'Histories are not read',
    html`<p>
        This page shows what your agents ran without asking, and which grants they never use.
      </p>
      <p class="faint">${WHAT_IS_READ}</p>
      ${button('agree', 'Read Histories')}`,
  );

export const pageWhileReading = (): Html =>
  html`<p class="empty faint" role="status">Reading the agents' histories…</p>`;

export const pageOfFailure = (cause: string): Html =>
  alone(
    'The histories could not be read',
    html`<p>${mask(cause)}</p>
      ${button('refresh', 'Try Again')}`,
  );

export function activityPage(activity: Activity, whereOf: WhereOf): Html {
  const { total, agents, days, unasked, untold, unused, unread } = activity;
  if (total === 0) {
    const unusedElsewhere = unused.length > 0 ? unusedSection(unused, whereOf) : undefined;
    return html`${noCalls(activity)} ${unusedElsewhere} ${unreadSection(unread)}`;
  }

  const gaps = unread.length > 0 ? 'Some of the history could not be read: see the end.' : '';
  return html`<header>
      <h1>Activity</h1>
      ${button('refresh', 'Refresh')}
    </header>
    <p class="faint">
      ${count(total, 'call')} by ${namesOf(agents)} in this workspace, ${windowOf(activity)}.
      ${gaps}
    </p>
    ${section('Calls per day, by risk', chart(days))} ${unaskedSection(unasked, whereOf)}
    ${untoldSection(untold, whereOf)} ${unusedSection(unused, whereOf)} ${unreadSection(unread)}`;
}

const windowOf = ({ from, to }: Activity): string =>
  `from ${dateInWords(from)} to ${dateInWords(to)}`;

function noCalls(activity: Activity): Html {
  const agents = namesOf(historyFormats.map(({ agent }) => agent));
  return alone(
    `No calls in the last ${DEFAULT_DAYS} days`,
    html`<p>
        Once an agent has worked in this workspace, this page shows what it ran without asking, and
        which grants it never uses.
      </p>
      <p class="faint">Grantwatch looked in the histories of ${agents}, ${windowOf(activity)}.</p>
      ${button('refresh', 'Look Again')}`,
  );
}

const section = (title: string, content: Html): Html =>
  html`<section aria-label="${title}">
    <h2>${title}</h2>
    ${content}
  </section>`;

function unaskedSection(calls: readonly AlikeCalls[], whereOf: WhereOf): Html {
  const none = html`<p>No history shows a call of medium or high risk that ran without asking.</p>`;
  const content = calls.length > 0 ? callTable('unasked', calls, whereOf) : none;
  return section('Riskiest calls that ran without asking', content);
}

function untoldSection(calls: readonly AlikeCalls[], whereOf: WhereOf): Html | undefined {
  if (calls.length === 0) return undefined;
  const title = 'Risky calls where the history does not say who allowed them';
  return section(title, callTable('untold', calls, whereOf));
}

function callTable(id: string, calls: readonly AlikeCalls[], whereOf: WhereOf): Html {
  return table(id, ['Call', 'Allowed today by'], calls, (call, rowId) => {
    const { risk, action, reason, agent, times, time, grants } = call;
    const behind = grants.map(
      (rated) =>
        html`<div class="grant">${grantText(rated, whereOf)} ${buttonsFor(rated, rowId)}</div>`,
    );
    return html`${riskCell(risk)}
      <td>
        <code>${clip(describeAction(action), TEXT_WIDTH)}</code>
        <small>${reason}</small>
        <small>${namesOf([agent])} · ${timesInWords(times, time)}</small>
      </td>
      <td class="behind">${behind.length > 0 ? behind : withoutGrant(call)}</td>`;
  });
}

function withoutGrant({ today }: AlikeCalls): Html {
  const words = {
    allow: 'No grant: the agent allows it by itself.',
    ask: 'Nothing: today it would ask.',
    deny: 'Nothing: today it would be refused.',
  };
  return html`<span class="faint">${words[today]}</span>`;
}

function unusedSection(grants: readonly UsageGrant[], whereOf: WhereOf): Html {
  const title = 'Unused grants';
  if (grants.length === 0) {
    return section(title, html`<p>The histories show no grant to be unused.</p>`);
  }

  const rows = table('unused', ['Grant', 'History'], grants, (rated, rowId) => {
    const basis = count(rated.basis?.calls ?? 0, 'call');
    return html`${riskCell(rated.risk)}
      <td>${grantText(rated, whereOf)}</td>
      <td class="behind">
        <div class="grant">
          <div>${useInWords(rated)}<small>going by ${basis}</small></div>
          ${buttonsFor(rated, rowId)}
        </div>
      </td>`;
  });
  const revocable = grants.filter(({ grant }) => isRevocable(grant)).length;
  if (revocable < 2) return section(title, rows);
  const revokeAll = button('revokeUnused', `Revoke ${revocable} Unused Grants…`);
  return section(
    title,
    html`${rows}
      <p>${revokeAll}</p>`,
  );
}

function unreadSection(unread: readonly Unread[]): Html | undefined {
  if (unread.length === 0) return undefined;
  const item = ({ path, line, message }: Unread): Html => {
    const where = line === undefined ? path : `${path}:${line}`;
    return html`<li><code>${where}</code> ${message}.</li>`;
  };
  return section(
    'What could not be read',
    html`<p class="faint">It may hold calls, so no grant that it bears on is called unused.</p>
      <ul>
        ${unread.slice(0, MOST_ROWS).map(item)}
      </ul>
      ${leftOut(unread)}`,
  );
}

/** The first rows are in view, and the rest are folded. */
function table<T>(
  id: string,
  [subject, detail]: [string, string],
  items: readonly T[],
  cellsOf: (item: T, rowId: string) => Html,
): Html {
  const rows = items.slice(0, MOST_ROWS).map(
    (item, index) =>
      html`<tr>
        ${cellsOf(item, `${id}-${index}`)}
      </tr>`,
  );
  const withHead = (some: readonly Html[]): Html =>
    html`<table>
      <tr>
        <th scope="col" class="risk">Risk</th>
        <th scope="col">${subject}</th>
        <th scope="col" class="behind">${detail}</th>
      </tr>
      ${some}
    </table>`;

  if (rows.length <= FIRST_ROWS + 1) return withHead(rows);
  return html`${withHead(rows.slice(0, FIRST_ROWS))}
    <details id="${id}">
      <summary>${items.length - FIRST_ROWS} more</summary>
      ${withHead(rows.slice(FIRST_ROWS))} ${leftOut(items)}
    </details>`;
}

function leftOut({ length }: readonly unknown[]): Html | undefined {
  if (length <= MOST_ROWS) return undefined;
  return html`<p><code>grantwatch usage --format json</code> lists all ${length}.</p>`;
}

const riskCell = (risk: Risk): Html => html`<td class="risk">${swatch(risk)} ${risk}</td>`;

const grantText = (rated: RatedGrant, whereOf: WhereOf): Html =>
  html`<div>
    <code>${clip(rated.grant.text, TEXT_WIDTH)}</code><small>${whereOf(rated)}</small>
  </div>`;

function buttonsFor(rated: RatedGrant, rowId: string): Html {
  const one = (action: Request['action'], label: string): Html =>
    html`<button
      id="${rowId}-${action}-${rated.id}"
      data-action="${action}"
      data-grant="${keyOf(rated)}"
      aria-label="${label} ${clip(rated.grant.text, TEXT_WIDTH)}"
    >
      ${label}
    </button>`;

  const narrow = narrowable([rated]).length > 0 ? one('narrow', 'Narrow…') : undefined;
  const revoke = isRevocable(rated.grant) ? one('revoke', 'Revoke') : undefined;
  return html`<div class="actions">${narrow} ${revoke} ${one('open', 'Open')}</div>`;
}
