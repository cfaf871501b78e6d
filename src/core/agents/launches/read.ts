// Reads the tree of a file's launches. Each becomes a source of the agent that it starts.
import { count } from '../../base/wording.ts';
import type { Node } from '../../formats/tree.ts';
import type { Agent } from '../../model/agent.ts';
import { type Option, REACH, type Venue } from '../../model/launch.ts';
import { Reading, membersAt } from '../../model/reading.ts';
import { type BlindSpot, type Source, WEIGHTS, blankSource } from '../../model/source.ts';
import { mask } from '../../secrets/mask.ts';
import { agentById } from '../index.ts';
import { UNQUOTED } from './draft.ts';

/** A flag beats every file but an administrator's. */
const WEIGHT = WEIGHTS.managed - 1;
/** A value that starts with a variable or a command. */
const FILLED_IN = /^[$`]/;

export function readLaunches(root: Node, { source: file }: Reading<never>): void {
  for (const node of root.get('launches')?.items ?? []) {
    const agent = agentById(node.get('agent')?.string ?? '');
    const source = agent && readLaunch(node, agent, file);
    if (source && isWorthListing(source)) file.launches.push(source);
  }
  // The file is listed under the first agent that it starts.
  file.agent = file.launches[0]?.agent ?? file.agent;
}

/** An editor is set up in most containers, and nearly always with nothing for its agent. */
function isWorthListing({ agent, grants, slips, blindSpots }: Source): boolean {
  if (agent.launcher?.programs.length) return true;
  return grants.some(({ role }) => role !== 'marker') || slips.length + blindSpots.length > 0;
}

function readLaunch(node: Node, agent: Agent, file: Source): Source {
  // From here on it is a tree of its own.
  node.parent = undefined;
  const label = node.get('label')?.string ?? '';
  const venue = node.get('venue')?.string as Venue;
  const alike = file.launches.filter(
    (each) => each.agent === agent && each.launch?.label === label,
  );
  const launch = { label, venue, name: `${agent.id} ${label} ${alike.length}` };

  // An agent obeys its flags as it does the user's own settings, whichever file they stand in.
  const source = blankSource({ ...file, agent, launch, weight: WEIGHT, scope: 'user' }, node);
  const reading = new Reading(source);
  for (const fact of membersAt(node, ['agent', 'label', 'venue'])) reading.marker(fact, 'launch');
  for (const option of optionsOf(agent)) {
    for (const item of node.get(option.names[0])?.items ?? []) readItem(item, option, reading);
  }
  for (const row of Object.values(REACH)) {
    for (const item of node.get(row.key)?.strings ?? []) reading.entry(item, row, item.value);
  }
  reportUnquoted(node.get(UNQUOTED)?.items ?? [], reading);
  source.blindSpots = source.blindSpots.filter((spot) => !isToldOf(spot, file));
  source.scope = file.scope;
  return source;
}

/** A script that passes one variable to each of its launches leaves one thing unknown. */
function isToldOf({ title, node }: BlindSpot, file: Source): boolean {
  const told = file.launches.flatMap(({ blindSpots }) => blindSpots);
  const value = JSON.stringify(node.plain());
  return told.some((old) => old.title === title && JSON.stringify(old.node.plain()) === value);
}

function reportUnquoted([first, ...others]: readonly Node[], reading: Reading<unknown>): void {
  if (!first) return;
  const cause = 'it has no quotes, so it is split at its spaces and matches nothing';
  const more = `; the same holds for ${count(others.length, 'more rule')}`;
  const detail = others.length > 0 ? cause + more : cause;
  reading.slip(first.span, 'low', first.string ?? '', detail, 'put the list of rules in quotes');
}

function optionsOf({ launcher }: Agent): Set<Option> {
  const { variables = [], actions = [], flags = [] } = launcher ?? {};
  return new Set([...variables, ...actions.flatMap(({ inputs }) => inputs), ...flags]);
}

function readItem(item: Node, option: Option, reading: Reading<unknown>): void {
  if (FILLED_IN.test(item.string ?? '')) {
    reading.notAudited(item, 'its value is only filled in when it runs');
    return;
  }

  const { grants } = reading.source;
  const known = grants.length;
  option.read(item, reading);
  // A switch is shown as the option that is written, not as the setting that it stands for.
  for (const grant of grants.slice(known)) {
    if (grant.role === 'switch' && grant.node === item) grant.text = mask(spelling(option, item));
  }
}

function spelling({ names: [name] }: Option, { value }: Node): string {
  if (value === true) return name;
  if (name.startsWith('-')) return `${name} ${value}`;
  return /^[A-Z]/.test(name) ? `${name}=${value}` : `${name}: ${value}`;
}
