// An overview as one page that can be mailed or filed. It has no script, and loads nothing.
import { type Risk, risks } from '../base/risk.ts';
import { clip, listSome } from '../base/wording.ts';
import type { Brief } from './brief.ts';
import { Html, html } from './html.ts';
import { STYLE } from './overview-style.ts';
import {
  HELD_IN_WORDS,
  type Overview,
  type ProjectStanding,
  type Standing,
  outcomeOf,
  protectionTotals,
  protectionsByHeld,
  totalsInWords,
  totalsOf,
} from './overview.ts';

const POLICY = "default-src 'none'; style-src 'unsafe-inline'";
const LONGEST_TEXT = 600;
const HELD_COLOURS = { no: 'high', gate: 'medium', rules: 'safe' };

/** `made` says when and by what the page was made. */
export function overviewHtml(overview: Overview, made: string): string {
  const { projects, user } = overview;
  const totals = totalsOf(overview);
  const tiles = [...risks]
    .reverse()
    .map((risk) => html`<li class="${risk}"><b>${totals[risk]}</b> ${risk}</li>`);

  const page = html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="${POLICY}" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>Agent permissions</title>
        ${new Html(`<style>${STYLE}</style>`)}
      </head>
      <body>
        <h1>Agent permissions</h1>
        <p class="quiet">What coding agents may do without asking. ${made}</p>
        <ul class="totals" aria-label="Projects by their worst finding">
          ${tiles}
        </ul>
        ${totalsInWords(overview).map((line) => html`<p>${line}</p>`)}
        ${protectionTotals(overview).map((sentence) => html`<p class="quiet">${sentence}</p>`)}
        ${user && ownFiles(user)}
        <h2>Projects, worst first</h2>
        ${projects.map((project) => row(project.path, project, protections(project)))}
      </body>
    </html>`;
  return `${page.markup.replace(/\n\s+/g, '\n')}\n`;
}

const ownFiles = (user: Standing): Html =>
  html`<h2>For every project</h2>
    ${row('Your own files', user)}`;

const badge = (risk: Risk): Html => html`<span class="risk ${risk}">${risk}</span>`;

function protections(project: ProjectStanding): Html | undefined {
  const groups = protectionsByHeld(project).map(
    ([held, names]) =>
      html`<span
        ><b class="${HELD_COLOURS[held]}">${HELD_IN_WORDS[held]}:</b> ${names.join(', ')}</span
      >`,
  );
  return groups.length > 0 ? html`<span class="protections">${groups}</span>` : undefined;
}

function row(name: string, standing: Standing, more?: Html): Html {
  const briefs = [...standing.briefs, ...standing.accepted];
  const [worstAccepted] = standing.accepted;
  const head = html`${badge(standing.risk)}
    <span class="name">${name}</span>
    <span class="${worstAccepted?.risk ?? 'quiet'}">${outcomeOf(standing)}</span>
    ${more}`;
  if (briefs.length === 0) {
    return html`<div class="row"><div class="head">${head}</div></div>`;
  }
  return html`<details class="row">
    <summary class="head">${head}</summary>
    <ul class="findings">
      ${briefs.map(finding)}
    </ul>
  </details>`;
}

function finding({ risk, rule, places, title, detail, safer, acceptedBecause }: Brief): Html {
  const reason = acceptedBecause
    ? html`<p><b>accepted:</b> ${clip(acceptedBecause, LONGEST_TEXT)}</p>`
    : undefined;
  const advice = safer ? html`<p class="quiet">safer: ${clip(safer, LONGEST_TEXT)}</p>` : undefined;
  return html`<li>
    ${badge(risk)}
    <div>
      <p><code>${clip(title, LONGEST_TEXT)}</code></p>
      <p>${clip(detail, LONGEST_TEXT)}</p>
      ${reason} ${advice}
      <p class="quiet place">${listSome(places)} · ${rule}</p>
    </div>
  </li>`;
}
