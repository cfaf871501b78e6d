import { hookCommands } from '../../core/agents/own-hook.ts';
import { type GatedAgent, type GatedProfile, gatedProfiles } from '../../core/agents/profiles.ts';
import { unique } from '../../core/base/collections.ts';
import type { ListPlacement, Placement } from '../../core/calls/hook.ts';
import type { Plain } from '../../core/formats/tree.ts';
import type { Machine } from '../../core/model/source.ts';

/** Each once, although several agents may share it. */
export function placementsOf(agents: readonly GatedAgent[]): Placement[] {
  const chosen = gatedProfiles.filter(({ id }) => agents.includes(id));
  return unique(chosen.map(({ hook }) => hook.placement));
}

/** The agents that load it, its owner first. */
export function agentsOf(placement: Placement): GatedProfile[] {
  const sharing = gatedProfiles.filter(({ hook }) => hook.placement === placement);
  const owner = sharing.filter(({ id }) => id === placement.owner);
  return unique([...owner, ...sharing]);
}

/** What to add to each event's list. */
export function hooksOf(
  placement: ListPlacement,
  isShared: boolean,
  machine: Machine,
): Record<string, Plain> {
  return placement.entries(hookCommands(placement.owner, isShared), machine);
}
