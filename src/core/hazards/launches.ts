import { profiles } from '../agents/profiles.ts';
import { usesArguments } from '../calls/launch.ts';
import type { Hazard } from './hazard.ts';

/** The commands by which an agent manages itself. Their arguments may be another program's. */
const HOUSEKEEPING = /^(mcp|skills|plugins?|config|extensions) /;

/** One row for each agent that can be started with its prompts off. */
export const launchHazards: Hazard[] = profiles
  .filter(({ promptsOff }) => promptsOff.length > 0)
  .map(({ programs, promptsOff, promptsOffExample }) => ({
    risk: 'high',
    reason: 'Starts an agent with its prompts off',
    program: programs.join(' '),
    when: (invocation) => usesArguments(invocation, promptsOff),
    unlessLine: HOUSEKEEPING,
    examples: promptsOffExample === undefined ? [] : [promptsOffExample],
  }));
