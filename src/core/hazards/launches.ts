import { profiles } from '../agents/profiles.ts';
import { usesArguments } from '../calls/launch.ts';
import type { Profile } from '../model/profile.ts';
import { type Row, hazardTable } from './hazard.ts';

type LaunchRow = Row<'agent-prompts-off' | 'agent-plugin'>;

/** The commands by which an agent manages itself. Their arguments may be another program's. */
const HOUSEKEEPING = /^(mcp|skills|plugins?|config|extensions?)$/;

/** Derived from the profiles, so the agents share these rows' ids. */
export const launchHazards = hazardTable({
  programs: profiles.map(({ programs }) => programs.join(' ')).join(' '),
  rows: () => [...profiles.flatMap(promptsOffRows), ...profiles.flatMap(pluginRows)],
});

function promptsOffRows({ programs, promptsOff, promptsOffExample }: Profile): LaunchRow[] {
  if (promptsOffExample === undefined) return [];
  return [
    {
      id: 'agent-prompts-off',
      risk: 'high',
      reason: 'Starts an agent with its prompts off',
      program: programs.join(' '),
      when: (invocation) =>
        !HOUSEKEEPING.test(invocation.words[0] ?? '') && usesArguments(invocation, promptsOff),
      examples: [promptsOffExample],
    },
  ];
}

function pluginRows({ programs, installsPlugin }: Profile): LaunchRow[] {
  if (installsPlugin.length === 0) return [];
  return [
    {
      id: 'agent-plugin',
      risk: 'high',
      reason: 'Installs a plugin, which can bring its own hooks, servers and permissions',
      program: programs.join(' '),
      when: (invocation) => usesArguments(invocation, installsPlugin),
      examples: installsPlugin.map((words) => `${programs[0]} ${words} ./plugin`),
    },
  ];
}
