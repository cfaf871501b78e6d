// The agents in which a protection can be held: by their own guards, or else by the gate.
import type { Agent } from '../model/agent.ts';
import type { Protector } from '../model/protector.ts';
import { protector as claude } from './claude/protect.ts';
import { protector as codex } from './codex/protect.ts';
import { protector as copilot } from './copilot/protect.ts';
import { protector as cursor } from './cursor/protect.ts';
import { protector as gemini } from './gemini/protect.ts';
import { protector as opencode } from './opencode/protect.ts';
import type { GatedAgent } from './profiles.ts';
import { protector as vscode } from './vscode/protect.ts';

/** The compiler holds this to the agents that have a hook. */
const BY_ID: Record<GatedAgent, Protector> = {
  claude,
  codex,
  gemini,
  vscode,
  copilot,
  cursor,
  opencode,
};

export const protectorOf = ({ id }: Pick<Agent, 'id'>): Protector | undefined =>
  Object.hasOwn(BY_ID, id) ? BY_ID[id as GatedAgent] : undefined;
