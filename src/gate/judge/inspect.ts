// The closer look, for the few calls that touch permissions or are about to be held. It is a bundle
// of its own, which most calls never load.
import { listingsIn } from '../../core/agents/grantwatch/allowlist.ts';
import { placeAmong } from '../../core/agents/includes.ts';
import { agentById } from '../../core/agents/index.ts';
import { checkServers, refuses } from '../../core/audit/mcp-check.ts';
import type { Concern } from '../../core/base/risk.ts';
import { finish } from '../../core/base/steps.ts';
import { listSome } from '../../core/base/wording.ts';
import type { Call, Hold } from '../../core/calls/call.ts';
import type { Cause } from '../../core/hazards/assess.ts';
import type { Site } from '../../core/model/action.ts';
import { whereOf } from '../../core/model/located.ts';
import { messageOf } from '../../core/rules/results.ts';
import { thisMachine } from '../../workspace/machine.ts';
import { holdsForAdding } from './added-servers.ts';
import { lookFor } from './closer-look.ts';
import { Checkouts } from './look/checkouts.ts';
import { concernAfterLook } from './look/index.ts';
import type { Names } from './named-note.ts';
import { Neighbourhood } from './neighbourhood.ts';
import { changesBy } from './reached-sources.ts';
import type { Doubts } from './screen.ts';
import { holdsForChange } from './source-change.ts';

export { readAndNoteDemands } from './demands/take-note.ts';
export { readAndNoteNamed } from './take-named-note.ts';
export { withStoredCommands } from './stored-commands.ts';

/** It keeps what it has read, so it may serve many calls while the folder stays as it is. */
export class Inspection {
  private readonly around: Neighbourhood;
  private readonly checkouts = new Checkouts();

  constructor(
    private readonly cwd: string,
    machine = thisMachine(),
  ) {
    this.around = new Neighbourhood(cwd, machine);
  }

  /** A cause's concern, as the files and branches show it to be. */
  async lookAt({ concern, command }: Cause, site: Site): Promise<Concern> {
    const id = lookFor(concern);
    if (!id || !command) return concern;
    return concernAfterLook(id, { ...command, concern, site, checkouts: this.checkouts });
  }

  async holds({ writes, servers }: Doubts, names?: Names): Promise<Hold[]> {
    this.around.quickNames = names;
    const changes = await changesBy(writes, this.around);
    if (changes.length + servers.length === 0) return [];

    const allowlist = await this.around.allowlist();
    const allowed = allowlist && listingsIn(allowlist);
    return [
      ...servers.flatMap((added) => holdsForAdding(added, allowed)),
      ...changes.flatMap((change) => holdsForChange(change, allowed, this.around)),
    ];
  }

  isNamed(path: string): boolean {
    return placeAmong(this.around.named(), path) !== undefined;
  }

  /** Whether the agent's own rules refuse the call. */
  isRefusedAnyway(call: Call): boolean {
    const agent = agentById(call.agent.id);
    const policy = agent && this.around.policyOf(agent, this.cwd);
    return call.actions.some((action) => policy?.decide(action).verdict === 'deny');
  }

  /** What the model has to put right before its turn may end, whatever wrote the files. */
  async objectionToEnd(): Promise<string | undefined> {
    const allowlist = await this.around.allowlist();
    if (!allowlist) return undefined;

    const { project } = this.around;
    finish(project.search());
    const { findings } = finish(checkServers(project.context, project.read(), allowlist));
    const lines = findings.filter(refuses).map((each) => `${whereOf(each)} ${messageOf(each)}`);
    if (lines.length === 0) return undefined;
    return `${listSome(lines, 5)}. If you made this change, undo it. If not, tell the user. Do not edit the allowlist.`;
  }
}
