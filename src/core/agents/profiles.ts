// The list of agents. It imports no parser, so that the hook stays quick.
import type { FullProfile, Hook } from '../calls/hook.ts';
import { hook as claudeHook } from './claude/hook.ts';
import { profile as claude } from './claude/profile.ts';
import { clientProfiles } from './clients/profile.ts';
import { hook as codexHook } from './codex/hook.ts';
import { profile as codex } from './codex/profile.ts';
import { hook as copilotHook } from './copilot/hook.ts';
import { profile as copilot } from './copilot/profile.ts';
import { hook as cursorHook } from './cursor/hook.ts';
import { profile as cursor } from './cursor/profile.ts';
import { hook as geminiHook } from './gemini/hook.ts';
import { profile as gemini } from './gemini/profile.ts';
import { hook as opencodeHook } from './opencode/hook.ts';
import { profile as opencode } from './opencode/profile.ts';
import { hook as vscodeHook } from './vscode/hook.ts';
import { profile as vscode } from './vscode/profile.ts';

/** Those with a folder of their own. */
const LISTED = [
  { ...claude, hook: claudeHook },
  { ...codex, hook: codexHook },
  { ...gemini, hook: geminiHook },
  { ...vscode, hook: vscodeHook },
  { ...copilot, hook: copilotHook },
  { ...cursor, hook: cursorHook },
  { ...opencode, hook: opencodeHook },
] satisfies FullProfile[];

type Listed = (typeof LISTED)[number];
export type AgentId = Listed['id'];
export type GatedAgent = AgentId;

export interface GatedProfile extends FullProfile {
  id: GatedAgent;
  hook: Hook;
}

export const profiles: readonly FullProfile[] = [...LISTED, ...clientProfiles];

/** Those in which the gate can be installed. */
export const gatedProfiles: readonly GatedProfile[] = LISTED;

export const GATED_AGENTS: readonly GatedAgent[] = gatedProfiles.map(({ id }) => id);

/** The agent that a command starts, if any. */
export const profileOfProgram = (program: string): FullProfile | undefined =>
  profiles.find(({ programs }) => programs.includes(program));
