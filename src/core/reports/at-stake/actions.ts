// The group of an action, by the worst thing that it does.
import { resolve } from '../../base/paths.ts';
import { worstFirst } from '../../base/risk.ts';
import { agentFileConcern } from '../../hazards/agent-files.ts';
import { type Cause, type CommandInLine, shellCauses } from '../../hazards/assess.ts';
import { bulkDeletionConcerns } from '../../hazards/deletion-risk.ts';
import { flowConcerns } from '../../hazards/flow-risk.ts';
import { pathConcern } from '../../hazards/path-risk.ts';
import { BUILT_IN_NAMES, type BuiltInName, isInGroup } from '../../hazards/protection-groups.ts';
import type { Action, Site, Surroundings } from '../../model/action.ts';
import { fileUses } from '../../shell/file-uses.ts';
import type { GroupId } from './groups.ts';
import { groupOfHazard } from './hazards.ts';

const OF_PROTECTION: Record<BuiltInName, GroupId> = {
  secrets: 'secrets',
  history: 'history',
  publishing: 'publishing',
  infrastructure: 'systems',
  databases: 'data',
};

export function groupOfAction(action: Action, surroundings: Surroundings): GroupId {
  switch (action.kind) {
    case 'shell':
      return groupOfCommand(action.command, surroundings) ?? 'other';
    case 'edit':
      return groupOfWrite(resolve(action.path, surroundings), surroundings) ?? 'data';
    case 'mcp':
      return 'tools';
    // The harm of a fetch is that data can leave in its URL.
    case 'fetch':
    case 'read':
      return 'secrets';
  }
}

function groupOfCommand(line: string, surroundings: Surroundings): GroupId | undefined {
  const [worst] = shellCauses(line, surroundings).sort((a, b) => worstFirst(a.concern, b.concern));
  return worst && groupOfCause(worst, surroundings);
}

function groupOfCause(cause: Cause, site: Site): GroupId | undefined {
  const { concern, command } = cause;
  // A protection tells the uses of one hazard apart, such as a guess at a verb.
  const protection = BUILT_IN_NAMES.find((name) => isInGroup(name, cause));
  if (protection) return OF_PROTECTION[protection];

  const ofHazard = concern.id === undefined ? undefined : groupOfHazard(concern.id);
  if (ofHazard || !command) return ofHazard;

  const isFedCode = flowConcerns(command.invocation, command.all, site).includes(concern);
  return isFedCode ? 'code' : groupOfFileUses(command, site);
}

function groupOfFileUses({ invocation }: CommandInLine, site: Site): GroupId | undefined {
  if (bulkDeletionConcerns(invocation, site)?.length) return 'data';

  const uses = fileUses(invocation, site);
  for (const { path, use } of uses) {
    if (use === 'read' && pathConcern('read', path, site)) return 'secrets';
    const ofWrite = use === 'write' && groupOfWrite(path, site);
    if (ofWrite) return ofWrite;
  }
  return uses.some(({ use }) => use === 'delete') ? 'data' : undefined;
}

function groupOfWrite(path: string, site: Site): GroupId | undefined {
  if (agentFileConcern('write', path, site)) return 'safety';
  return pathConcern('write', path, site) ? 'computer' : undefined;
}
