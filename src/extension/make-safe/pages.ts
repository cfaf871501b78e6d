// The content of the Make It Safe page: the preview, and then what changed and what is left.
import { shownFiles } from '../../app/make-safe/apply.ts';
import { type Outcome, countsOf } from '../../app/make-safe/outcome.ts';
import { type SafePlan, changesNothing } from '../../app/make-safe/plan.ts';
import {
  GATE_OFFER,
  type Item,
  NOTHING_LEFT,
  PROTECTIONS_OFFER,
  PURPOSE,
  type Passage,
  type Section,
  afterwards,
  agentNames,
  describeCounts,
  extraSections,
  fileSections,
  forecast,
  pastPassage,
  priceSection,
} from '../../app/make-safe/wording.ts';
import { type NextStep, type Remedy, adviceOn } from '../../app/next-step.ts';
import { clip, count, listSome, lowerFirst } from '../../core/base/wording.ts';
import { groups } from '../../core/hazards/protection-groups.ts';
import { whereOf } from '../../core/model/located.ts';
import { type Html, html } from '../../core/reports/html.ts';
import { reveal } from '../../core/secrets/mask.ts';

/** What the page sends. `ticked` has the names of protections, and `GATE`. */
export type Request =
  | { action: 'tick'; ticked: string[] }
  | { action: 'settle'; index: string }
  | { action: 'apply' | 'undo' | 'close' | 'next-folder' };

export const GATE = 'gate';

const NOTHING_LEFT_IN_FOLDER = 'No finding of high or medium risk is left in this folder.';
const FEW = 3;
const DETAIL_WIDTH = 300;
const BUTTONS: Record<Remedy, string> = {
  'make-safe': 'Open',
  revoke: 'Revoke',
  review: 'Review…',
  protect: 'Protect…',
  repair: 'Open to Repair',
  edit: 'Open to Edit',
};

/**
 * `base` is the plan with no extras, and `left` what the files have now. A `folder` is named only
 * where several are open.
 */
export function previewPage(
  plan: SafePlan,
  base: SafePlan,
  left: readonly NextStep[],
  folder?: string,
): Html {
  const isIdle = changesNothing(plan);
  const hasRules = base.changes.length > 0;
  const files = shownFiles(plan);
  // The footer is always in sight, and the price's own section may not be.
  const state = isIdle ? '' : `Price: ${lowerFirst(pastPassage(plan).lead)}.`;
  return html`<h1>Make ${reveal(folder ?? 'it')} safe</h1>
    <p>${hasRules ? PURPOSE : 'There is no rule here to narrow or tidy.'}</p>
    ${hasRules ? html`<p class="verdict">${forecast(plan)}</p>` : leftPart(left, folder)}
    ${fileSections(plan).map(sectionPart)} ${offersPart(plan, base)}
    ${isIdle ? [] : [...extraSections(plan), priceSection(plan)].map(sectionPart)}
    <footer>
      ${isIdle ? undefined : html`<button class="main" data-action="apply">Apply to ${count(files.length, 'File')}</button>`}
      <button data-action="close">${isIdle ? 'Close' : 'Cancel'}</button>
      <span id="state" class="faint" role="status">${state}</span>
    </footer>`;
}

function sectionPart({ heading, passages }: Section): Html {
  return html`<section>
    <h2>${reveal(heading)}</h2>
    ${passages.map(passagePart)}
  </section>`;
}

function passagePart({ lead, items, isMinor }: Passage): Html {
  const few = isMinor ? [] : items.slice(0, FEW);
  const rest = items.slice(few.length);
  const more = html`<details>
    <summary>${few.length > 0 ? `${rest.length} more` : 'Show them'}</summary>
    <ul>
      ${rest.map(itemPart)}
    </ul>
  </details>`;
  return html`<p>${reveal(lead)}${few.length > 0 ? ':' : '.'}</p>
    <ul>
      ${few.map(itemPart)}
    </ul>
    ${rest.length > 0 ? more : undefined}`;
}

function itemPart({ text, remark }: Item): Html {
  const said = remark && reveal(remark);
  const note = said ? html`<span class="faint" title="${said}">${said}</span>` : undefined;
  return html`<li><code title="${reveal(text)}">${reveal(text)}</code>${note}</li>`;
}

function offersPart(plan: SafePlan, { offers }: SafePlan): Html | undefined {
  const box = (id: string, isTicked: boolean, label: string): Html =>
    html`<label><input type="checkbox" id="${id}" ${isTicked ? 'checked' : ''} /> ${label}</label>`;

  const parts: Html[] = [];
  if (offers.protections.length > 0) {
    const boxes = offers.protections.map((name) =>
      box(name, !plan.offers.protections.includes(name), groups()[name].stops),
    );
    parts.push(html`<p>${PROTECTIONS_OFFER}</p>`, ...boxes);
  }
  if (offers.gate.length > 0) {
    const label = `Install the gate for ${agentNames(offers.gate)}, in this project`;
    parts.push(html`<p>${GATE_OFFER}</p>`, box(GATE, plan.gate.length > 0, label));
  }
  if (parts.length === 0) return undefined;
  return html`<section>
    <h2>If you want more</h2>
    ${parts}
  </section>`;
}

export function outcomePage(
  plan: SafePlan,
  { counts, left }: Outcome,
  folder: string | undefined,
  riskyOthers: readonly string[],
): Html {
  return html`<h1>${folder ? `Done in ${reveal(folder)}` : 'Done'}</h1>
    <p class="verdict">${describeCounts(countsOf(plan.start.audit), counts)}</p>
    <p>Wrote ${reveal(shownFiles(plan).join(', '))}.</p>
    ${afterwards(plan).map((note) => html`<p>${note}</p>`)} ${leftPart(left, folder)}
    ${othersPart(riskyOthers)}
    <footer>
      <button class="main" data-action="close">Close</button>
      <button data-action="undo">Undo</button>
      <span class="faint">Undo puts every file back as it was, until you close this page.</span>
    </footer>`;
}

function leftPart(left: readonly NextStep[], folder: string | undefined): Html {
  if (left.length === 0) return html`<p>${folder ? NOTHING_LEFT_IN_FOLDER : NOTHING_LEFT}</p>`;
  return html`<section>
    <h2>Left for you: ${count(left.length, 'finding')}</h2>
    ${left.map(stepPart)}
  </section>`;
}

function othersPart(names: readonly string[]): Html | undefined {
  if (names.length === 0) return undefined;
  return html`<section class="left">
    <p>
      There are still findings in ${reveal(listSome(names, FEW))}. Going on ends the Undo below.
    </p>
    <button data-action="next-folder">Make Another Folder Safe…</button>
  </section>`;
}

function stepPart({ finding, remedy }: NextStep, index: number): Html {
  const advice = remedy === 'revoke' ? undefined : adviceOn(finding);
  return html`<div class="left">
    <div>
      <p>
        <code>${clip(finding.title, DETAIL_WIDTH)}</code>
        <span class="faint">${finding.risk} risk, in ${reveal(whereOf(finding))}</span>
      </p>
      <p class="faint">${clip(finding.detail, DETAIL_WIDTH)}</p>
      ${advice ? html`<p>Next: ${clip(advice, DETAIL_WIDTH)}</p>` : undefined}
    </div>
    <button data-action="settle" data-index="${index}">${BUTTONS[remedy]}</button>
  </div>`;
}
