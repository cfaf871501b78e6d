// Reads the `permission` and `tools` tables of a config or of one agent.
import type { Concern } from '../../base/risk.ts';
import type { Node } from '../../formats/tree.ts';
import { looseness } from '../../model/agent.ts';
import type { Verdict } from '../../model/grant.ts';
import type { Reading } from '../../model/reading.ts';
import { PLACEHOLDER, isVerdict } from './merge.ts';
import { EVERY_AGENT, MARKERS, type Slot, slotOf } from './slot.ts';
import { OUTSIDE, TAKES_NO_PATTERNS, meantBy, targetsOf, whyDead } from './tools.ts';
import { matches } from './wildcard.ts';

export const VERSION_2 =
  'this is the format of opencode 2, which Grantwatch does not model, and which opencode 1 does not obey';

const EDITS_PROJECT: Concern = { risk: 'low', reason: "Edits the project's files, as by default" };

export function readRules(holder: Node, persona: string, reading: Reading<Slot>): void {
  const reader = new RuleReader(persona, reading.with({ persona }));
  const [tools, permission] = [holder.get('tools'), holder.get('permission')];
  if (tools) reader.tools(tools);
  if (permission) reader.permission(permission);
  reading.duplicates(tools, permission, ...(permission?.children ?? []));
}

class RuleReader {
  private readonly servers: string[];
  /** The guards that have been read so far. */
  private readonly guards: Slot[] = [];

  constructor(
    private readonly persona: string,
    private readonly reading: Reading<Slot>,
  ) {
    this.servers = [...(reading.source.root?.get('mcp')?.members.keys() ?? [])];
  }

  tools(table: Node): void {
    if (table.kind !== 'object') return this.fault(table, 'must be a table of true and false');
    for (const node of table.children) {
      if (typeof node.value === 'boolean') this.rule(node, node.value ? 'allow' : 'deny');
      else this.fault(node, 'must be true or false');
    }
  }

  permission(table: Node): void {
    if (table.kind !== 'object') return this.verdict(table);
    for (const [tool, node] of table.members) {
      if (node.kind !== 'object') this.verdict(node);
      else if (TAKES_NO_PATTERNS.has(tool)) this.fault(node, 'takes one verdict, and no patterns');
      else if (node.members.size === 0) this.reading.marker(node, MARKERS.emptyTable);
      else for (const each of node.children) this.verdict(each);
    }
  }

  private verdict(node: Node): void {
    if (isVerdict(node.value)) return this.rule(node, node.value);
    if (!node.string?.match(PLACEHOLDER)) return this.fault(node, 'must be allow, ask or deny');

    this.reading.marker(node, MARKERS.filledIn);
    this.reading.notAudited(node, 'its verdict comes from a variable or from another file');
  }

  private fault(node: Node, complaint: string): void {
    this.reading.problem(node, `${node.path.join('.')} ${complaint}`, 'stops');
  }

  private rule(node: Node, effect: Verdict): void {
    const { persona, reading, servers } = this;
    const slot = slotOf(node, reading.source);
    const isTop = persona === EVERY_AGENT;
    const named = {
      key: isTop ? slot.table : `${slot.section}.${persona}.${slot.table}`,
      text: isTop ? textOf(node, slot) : `${persona}: ${textOf(node, slot)}`,
      rule: slot,
      unit: reading.source.kind.format.id === 'yaml' ? withItsHeadings(node) : undefined,
    };

    const dead = whyDead(slot, servers);
    if (dead && effect !== 'allow' && isSaidRightly(node, slot, effect)) {
      reading.rule(node, effect, { ...named, restatesDefault: true });
      return reading.slip(node.label, 'low', named.text, dead, 'remove it');
    }

    const targets = dead ? [] : targetsOf(slot, servers);
    const reason = `Uses ${slot.tool} without asking`;
    reading.rule(node, effect, {
      ...named,
      dead,
      targets,
      concern: targets.length > 0 ? undefined : { risk: 'safe', reason },
      rating: slot.tool === 'edit' && (slot.pattern ?? '*') === '*' ? EDITS_PROJECT : undefined,
      toAsk: effect === 'allow' && !dead && this.isAllowedAnyway(slot) ? 'ask' : undefined,
    });
    if (effect !== 'allow') this.guards.push(slot);
  }

  /** Whether this file, without the allow, would leave its uses to the default, which allows. */
  private isAllowedAnyway({ table, tool, pattern = '*' }: Slot): boolean {
    if (this.persona !== EVERY_AGENT || table === 'tools') return false;
    if (tool === 'read' || tool === OUTSIDE) return false;
    return !this.guards.some(
      (guard) => matches(guard.tool, tool) && matches(guard.pattern ?? '*', pattern),
    );
  }
}

/** In YAML, a key with nothing left under it would be null, which opencode refuses. */
function withItsHeadings(node: Node): Node {
  const { parent } = node;
  return parent?.parent && parent.members.size === 1 ? withItsHeadings(parent) : node;
}

function textOf({ key }: Node, { table, tool, pattern = '*' }: Slot): string {
  if (table === 'tools') return `tools.${key}`;
  return pattern === '*' ? tool : `${tool}(${pattern})`;
}

/** As with `write: deny` beside `edit: deny`, where the wrong name costs nothing. */
function isSaidRightly(node: Node, { tool, pattern, table }: Slot, effect: Verdict): boolean {
  const meant = meantBy(tool);
  if (meant === undefined) return false;
  const right = pattern ? node.parent?.parent?.get(meant) : node.parent?.get(meant);
  if (table === 'tools') return right?.value === false;

  const verdict = right?.kind === 'object' ? right.get(pattern ?? '*')?.value : right?.value;
  return isVerdict(verdict) && looseness({ verdict }) <= looseness({ verdict: effect });
}
