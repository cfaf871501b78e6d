import type { Ending, Transcript } from '../agents/transcript.ts';
import { type Action, shell } from '../model/action.ts';
import { quote } from '../shell/quote.ts';

/** An action that an agent tried, as its history tells of it. Not masked. */
export interface PastCall extends Ending {
  agent: string;
  /** In milliseconds since 1970. */
  time: number;
  /** The folder that the agent was started in, which decides what rules it loaded. */
  start: string;
  /** The folder that the call was made in. */
  cwd: string;
  /** Its path is absolute. */
  action: Action;
}

/** A call that was refused needs no grant. One without a result may have run. */
export const mayHaveRun = ({ outcome }: Ending): boolean =>
  outcome === 'ran' || outcome === 'unknown';

/** Gathers one agent's calls. A fork or a resumed session copies calls, which count once. */
export class PastCalls {
  private readonly byId = new Map<string, PastCall[]>();

  constructor(private readonly agent: string) {}

  add({ start, calls }: Transcript): void {
    const { agent } = this;
    for (const [id, { time, cwd, actions = [], ending }] of calls) {
      const { outcome, asked } = ending;
      const known = this.byId.get(id)?.[0];
      if (known && !tellsMore({ outcome, time }, known)) continue;
      this.byId.set(
        id,
        actions.map((action) => ({
          agent,
          time,
          start: start ?? cwd,
          cwd,
          action,
          outcome,
          asked,
        })),
      );
    }
  }

  since(from: number): PastCall[] {
    return [...this.byId.values()].flat().filter(({ time }) => time >= from);
  }
}

/** A copy may lack the result, or bear the time of the fork. */
function tellsMore(call: Pick<PastCall, 'outcome' | 'time'>, known: PastCall): boolean {
  if (call.outcome === known.outcome) return call.time < known.time;
  return known.outcome === 'unknown';
}

/** The action that does the same from `folder`. What a command harms depends on where it runs. */
export function asSeenFrom(
  folder: string,
  { action, cwd }: Pick<PastCall, 'action' | 'cwd'>,
): Action {
  if (action.kind !== 'shell' || cwd === folder) return action;
  return shell(`cd ${quote(cwd)} && ${action.command}`);
}
