// The groups that say, in plain words, what is at stake in a finding.

export interface Group {
  /** A view of 200 pixels shows about its first 15 characters, beside its count. */
  title: string;
  meaning: string;
}

/** Among groups of equal risk, this is the order. */
export const GROUPS = {
  wider: {
    title: 'Wider than commit',
    meaning:
      'An agent may do more than your last commit let it. A file outside git is compared with your last review of it.',
  },
  code: {
    title: 'Can run any code',
    meaning: 'With no prompt, an agent can run code of its choice, and so do all that you can.',
  },
  safety: {
    title: 'Can skip checks',
    meaning: 'Prompts or the sandbox are off or weakened, or an agent can change its own rules.',
  },
  secrets: {
    title: 'Can leak secrets',
    meaning: 'Keys, tokens or passwords can be read or sent away, or are written in a file.',
  },
  history: {
    title: 'Can overwrite git history',
    meaning: 'With no prompt, an agent can rewrite or delete commits, branches or tags.',
  },
  data: {
    title: 'Can delete data',
    meaning: 'With no prompt, an agent can destroy files, uncommitted work, databases or backups.',
  },
  systems: {
    title: 'Can alter servers',
    meaning: 'With no prompt, an agent can change clusters, cloud accounts or other machines.',
  },
  publishing: {
    title: 'Can publish or send',
    meaning: 'With no prompt, an agent can release, merge or send things in your name.',
  },
  computer: {
    title: 'Can alter the OS',
    meaning: 'With no prompt, an agent can change accounts, processes or system files.',
  },
  tools: {
    title: 'Unchecked tools',
    meaning: 'A hook, a plugin or an MCP server runs with your rights, and nobody checks it.',
  },
  broken: {
    title: 'Broken settings',
    meaning: 'A file cannot be read, or a rule does not stop what it is meant to stop.',
  },
  other: {
    title: 'Can do other harm',
    meaning: 'A command that you listed as dangerous, or whose effect is unknown, needs no prompt.',
  },
} satisfies Record<string, Group>;

export type GroupId = keyof typeof GROUPS;

export const GROUP_IDS = Object.keys(GROUPS) as GroupId[];
