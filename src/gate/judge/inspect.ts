// The closer look, for the few calls that touch permissions. It is a bundle of its own, which most
// calls never load.
import { listingsIn } from '../../core/agents/grantwatch/allowlist.ts';
import { configIn } from '../../core/agents/grantwatch/config.ts';
import { CONFIG_PATH } from '../../core/agents/grantwatch/profile.ts';
import { agentById } from '../../core/agents/index.ts';
import { checkServers, refuses } from '../../core/audit/mcp-check.ts';
import { finish } from '../../core/base/steps.ts';
import { listSome } from '../../core/base/wording.ts';
import type { Call, Hold } from '../../core/calls/call.ts';
import { whereOf } from '../../core/model/located.ts';
import { messageOf } from '../../core/rules/results.ts';
import { holdsForAdding } from './added-servers.ts';
import { Neighbourhood } from './neighbourhood.ts';
import { changesBy } from './reached-sources.ts';
import type { Doubts } from './screen.ts';
import { holdsForChange } from './source-change.ts';

export class Inspection {
  private readonly around: Neighbourhood;

  constructor(private readonly cwd: string) {
    this.around = new Neighbourhood(cwd);
  }

  /** The user's own, and the project's both as committed and as they are. */
  async extraDangerousCommands(): Promise<string[]> {
    const { around } = this;
    const { root, machine } = around.project;
    const configs = [
      around.sourceAt(`${machine.home}/${CONFIG_PATH}`),
      await around.committed(CONFIG_PATH),
      around.sourceAt(`${root}/${CONFIG_PATH}`),
    ];
    return configs.flatMap((source) => configIn(source).extraDangerousCommands);
  }

  async holds({ writes, servers }: Doubts): Promise<Hold[]> {
    const changes = await changesBy(writes, this.around);
    if (changes.length + servers.length === 0) return [];

    const allowlist = await this.around.allowlist();
    const allowed = allowlist && listingsIn(allowlist);
    return [
      ...servers.flatMap((added) => holdsForAdding(added, allowed)),
      ...changes.flatMap((change) => holdsForChange(change, allowed, this.around)),
    ];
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
