// Where in opencode's merged configuration a value lands.
import type { Node } from '../../formats/tree.ts';
import type { Source } from '../../model/source.ts';

/** The persona of the rules at the top of a config, which bind every agent. */
export const EVERY_AGENT = '*';

export interface Slot {
  /** `mode` is the older name of `agent`, and is merged over it. */
  section: 'top' | 'agent' | 'mode';
  /** `tools` is the older table, of booleans. */
  table: 'permission' | 'tools';
  /** May hold wildcards. */
  tool: string;
  /** Absent where the tool has one verdict, and no table. */
  pattern?: string;
}

/** The keys of the markers that `compile` reads. */
export const MARKERS = {
  defaultAgent: 'default_agent',
  disabled: 'disable',
  /** It takes the place of a weaker file's verdict for the tool. */
  emptyTable: 'an empty table of rules',
  /** A verdict that comes from `{env:NAME}` or `{file:PATH}`. */
  filledIn: 'a verdict from elsewhere',
  version2: 'rules for opencode 2',
};

const EDITING_TOOLS = ['write', 'edit', 'patch'];
const MODE_FILE = /\/modes?\/[^/]+\.md$/;

/** For a node in a `permission` or `tools` table. */
export function slotOf(node: Node, source: Source): Slot {
  // In a launch, the config stands under the name of its variable.
  const path = source.launch ? node.path.slice(1) : node.path;
  const [first] = path;
  const isNested = first === 'agent' || first === 'mode';
  const [table, tool = '*', pattern] = isNested ? path.slice(2) : path;
  const section = isNested ? first : sectionOfFile(source);
  if (table !== 'tools') return { section, table: 'permission', tool, pattern };
  return { section, table, tool: EDITING_TOOLS.includes(tool) ? 'edit' : tool };
}

function sectionOfFile({ path }: Source): Slot['section'] {
  if (!path.endsWith('.md')) return 'top';
  return MODE_FILE.test(path) ? 'mode' : 'agent';
}
