// A plan in words, for both doors. It shows rules and not the files' lines, which may hold secrets.
import { CONFIG_PATH } from '../../core/agents/grantwatch/profile.ts';
import { agentById } from '../../core/agents/index.ts';
import { groupBy, unique } from '../../core/base/collections.ts';
import { shorten } from '../../core/base/paths.ts';
import { worstFirst } from '../../core/base/risk.ts';
import { count, listSome, lowerFirst } from '../../core/base/wording.ts';
import { describeAction } from '../../core/model/action.ts';
import { inProject } from '../../core/model/source.ts';
import { auditedAmong } from '../../core/reports/ranking.ts';
import { type Loss, remarkOn } from '../narrow-price.ts';
import { gateFiles } from './apply.ts';
import type { RuleChange } from './clean-up.ts';
import { type Counts, countsOf } from './outcome.ts';
import type { SafePlan } from './plan.ts';

/** A rule or a command, and what there is to say of it. */
export interface Item {
  text: string;
  remark?: string;
}

/** A sentence, and the items that it speaks of, of which a door shows the first few. */
export interface Passage {
  lead: string;
  items: Item[];
  /** The sentence says enough. */
  isMinor?: boolean;
}

export interface Section {
  heading: string;
  passages: Passage[];
}

export const PURPOSE =
  'A rule lets an agent act without a prompt. This takes back the risky rules, and allows nothing new.';
export const PROTECTIONS_OFFER = 'Protections add rules that make your agents ask first for:';
export const NOTHING_LEFT = 'No finding of high or medium risk is left.';
export const GATE_OFFER =
  'The gate is a hook that holds a high-risk call for you, even if a rule allows it.';

type Kind = RuleChange['fate'] | 'outlived';

const kindOf = ({ fate, leftover }: RuleChange): Kind => (leftover ? 'outlived' : fate);

const LEADS: Record<Kind, (amount: number) => string> = {
  removed: (amount) => `Removes ${count(amount, 'risky rule')}, so the agent asks each time`,
  outlived: (amount) =>
    `Removes ${count(amount, 'risky rule')}, but the worst use will still not ask`,
  replaced: (amount) => `Narrows ${count(amount, 'risky rule')} to what the work needs`,
  guarded: (amount) => `Keeps ${count(amount, 'rule')}, but the harmful uses ask`,
  tidied: (amount) => `Tidies away ${count(amount, 'rule')}: covered by another, dead or one-off`,
};

/** A door ends it with a full stop. */
const sentence = (text: string): Passage => ({ lead: text.replace(/\.$/, ''), items: [] });

export const agentNames = (ids: readonly string[]): string =>
  ids.map((id) => agentById(id)?.name ?? id).join(', ');

export function fileSections({ changes }: SafePlan): Section[] {
  return [...groupBy(changes, ({ rated }) => rated.path)].map(([path, own]) => {
    const agents = unique(own.map(({ rated }) => rated.policy.agent.name)).join(', ');
    const isUsers = own.some(({ rated }) => !inProject(rated.source));
    return {
      heading: `${path} (${agents}${isUsers ? ', in all your projects' : ''})`,
      passages: Object.entries(LEADS).flatMap(([kind, leadOf]) => {
        const alike = own.filter((change) => kindOf(change) === kind);
        const items = alike.sort((a, b) => worstFirst(a.rated, b.rated)).map(itemOf);
        const passage = { lead: leadOf(items.length), items, isMinor: kind === 'tidied' };
        return items.length > 0 ? passage : [];
      }),
    };
  });
}

function itemOf({ fate, rated, allows, guards, leftover }: RuleChange): Item {
  const { text } = rated.grant;
  if (leftover) return { text, remark: `also allowed by ${leftover}` };
  if (fate === 'removed' || fate === 'tidied') return { text, remark: lowerFirst(rated.reason) };
  const asks = `asks first for ${guards.join(', ')}`;
  if (fate === 'guarded') return { text, remark: asks };
  const becomes = `becomes ${allows.join(', ')}`;
  return { text, remark: guards.length > 0 ? `${becomes}; ${asks}` : becomes };
}

export function extraSections(plan: SafePlan): Section[] {
  return [
    { heading: 'Protections', passages: protectionPassages(plan) },
    { heading: 'The gate', passages: gatePassages(plan) },
  ].filter(({ passages }) => passages.length > 0);
}

function protectionPassages({ protecting, gate }: SafePlan): Passage[] {
  if (!protecting) return [];
  const { rows, fixes, refusals } = protecting;
  const added = rows.flatMap(({ name, cells }) =>
    cells.flatMap((cell) => cell.added.map((guard) => ({ name, ...guard }))),
  );
  const guards = [...groupBy(added, ({ path }) => path)].map(([path, own]) => ({
    lead: `Adds ${count(own.length, 'ask or deny rule')} to ${path}`,
    items: own.map(({ text, effect, name }) => ({ text, remark: `${effect}, for ${name}` })),
    isMinor: true,
  }));
  const isRecording = fixes.some(({ source }) => source.agent.id === 'grantwatch');
  const names = rows.map(({ name }) => name).join(', ');
  const recording = isRecording
    ? [sentence(`Records what is protected in ${CONFIG_PATH}: ${names}`)]
    : [];
  const open = rows
    .flatMap(({ cells }) => cells)
    .filter(({ agent, hasGate }) => !hasGate && !gate.some((id) => id === agent.id));
  const [gap] = open.flatMap(({ gaps }) => gaps);
  const limits = gap
    ? [
        `Rules miss some spellings, such as ${describeAction(gap.witness)}. Only the gate stops those`,
      ]
    : [];
  return [...recording, ...guards, ...[...limits, ...refusals].map(sentence)];
}

function gatePassages(plan: SafePlan): Passage[] {
  if (plan.gate.length === 0) return [];
  const files = gateFiles(plan).map((path) => shorten(path, plan.project.context));
  return [sentence(`Installs the hook for ${agentNames(plan.gate)} in ${files.join(', ')}`)];
}

export function priceSection(plan: SafePlan): Section {
  const passages = [pastPassage(plan), ...everydayPassages(plan), ...gatePrice(plan)];
  return { heading: 'The price in prompts', passages };
}

export function pastPassage({ past, price }: SafePlan): Passage {
  if (!past) return sentence("Unknown, since your agents' histories were not read");
  if (!price) return sentence('Unknown, since no agent has a history in this project');

  const { calls, days, prompts, losses } = price;
  const window = days === 1 ? 'the last day' : `the last ${days} days`;
  const basis = `your agents' ${count(calls, 'call')} here in ${window}`;
  if (prompts === 0) return sentence(`No more prompts for ${basis}`);
  return { lead: `${count(prompts, 'more prompt')} for ${basis}`, items: losses.map(lossItem) };
}

function lossItem(loss: Loss): Item {
  const remarks = [loss.times > 1 ? `${loss.times} times` : undefined, remarkOn(loss)];
  const remark = remarks.filter((each) => each !== undefined).join(', ');
  return { text: describeAction(loss.action), remark: remark || undefined };
}

function everydayPassages({ everydayLosses, protecting, price, changes }: SafePlan): Passage[] {
  const stopped = [...everydayLosses, ...(protecting?.sideEffects ?? [])];
  const items = unique(stopped.map(({ action }) => describeAction(action))).map((text) => ({
    text,
  }));
  const passages: Passage[] =
    items.length > 0 ? [{ lead: 'Everyday work that would now ask', items }] : [];

  if (price) return passages;

  const rulesOf = (kind: Kind): string => {
    const alike = changes.filter((change) => kindOf(change) === kind);
    return listSome(unique(alike.map(({ rated }) => rated.grant.text)), 2);
  };
  const [removed, outlived] = [rulesOf('removed'), rulesOf('outlived')];
  if (removed) passages.push(sentence(`Whatever ran under ${removed} will ask`));
  if (outlived) passages.push(sentence(`Other uses of ${outlived} may ask`));
  return passages;
}

function gatePrice({ gate, price }: SafePlan): Passage[] {
  if (gate.length === 0) return [];
  if (!price) return [sentence('The gate asks about each high-risk call')];
  return [sentence(`The gate also asks about high-risk calls: that history has ${price.highRisk}`)];
}

const isSame = (a: Counts, b: Counts): boolean => a.high === b.high && a.medium === b.medium;

const asBefore = ({ high, medium }: Counts): string =>
  `${count(high, 'finding')} of high risk and ${medium} of medium risk, as before`;

/** A risk that has no finding before or after goes unsaid. */
function changeOf(before: Counts, after: Counts, verb: 'go' | 'went'): string {
  const fromTo = (risk: 'high' | 'medium'): string => `from ${before[risk]} to ${after[risk]}`;
  if (before.high + after.high === 0) return `of medium risk ${verb} ${fromTo('medium')}`;

  const high = `of high risk ${verb} ${fromTo('high')}`;
  if (before.medium + after.medium === 0) return high;
  return `${high}, and of medium risk ${fromTo('medium')}`;
}

export function describeCounts(before: Counts, after: Counts): string {
  if (isSame(before, after)) return `Audited again: ${asBefore(after)}.`;
  return `Audited again: findings ${changeOf(before, after, 'went')}.`;
}

export function forecast({ start, draft }: SafePlan): string {
  const [now, then] = [countsOf(start.audit), countsOf(draft.audit)];
  const counts = isSame(now, then)
    ? `That leaves ${asBefore(then)}.`
    : `Findings ${changeOf(now, then, 'go')}.`;

  // A broken file counts as one finding, whatever it holds.
  const unread = auditedAmong(draft.audit.findings).filter(({ rule }) => rule === 'unreadable');
  if (unread.length === 0) return counts;
  const files = listSome(unique(unread.map(({ path }) => path)), 2);
  return `${counts} There may be more in ${files}, which could not be read.`;
}

/** What a person has to do for the new files to count. */
export function afterwards({ protecting, gate }: SafePlan): string[] {
  const notes = ['Restart your agents, so that they read the new rules.'];
  if (protecting?.fixes.length) {
    notes.push('Commit the protections, so that they hold for everyone.');
  }
  if (gate.length > 0) {
    notes.push(
      "Do not commit the gate's hooks: they refuse every call where Grantwatch is missing.",
    );
  }
  return notes;
}
