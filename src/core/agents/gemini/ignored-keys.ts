// Keys in settings.json that look right, and that Gemini CLI ignores.
import { wordList } from '../../base/collections.ts';
import type { Node } from '../../formats/tree.ts';
import { at } from '../../model/reading.ts';
import type { GeminiReading } from './ranking.ts';
import { MODE } from './switches.ts';

/** Keys that do nothing at the top level, and how to write each. */
const MOVED: Record<string, string> = {
  allowedTools: 'tools.allowed',
  coreTools: 'tools.core',
  excludeTools: 'tools.exclude',
  approvalMode: MODE.key,
  allowMCPServers: 'mcp.allowed',
  excludeMCPServers: 'mcp.excluded',
  'tools.allowed': '"tools": { "allowed": … }',
  'tools.exclude': '"tools": { "exclude": … }',
  'tools.core': '"tools": { "core": … }',
  sandbox: 'tools.sandbox',
};

const UNKNOWN = wordList(`autoAccept tools.autoAccept yolo permissions shell.allow shell.deny
  tools.deny tools.disabled tools.allow hooks.enabled hooks.disabled hooks.PreToolUse
  disableYoloMode security.disableYolo`);

export function reportIgnoredKeys(root: Node, reading: GeminiReading): void {
  for (const [key, home] of Object.entries(MOVED)) {
    const stray = root.get(key);
    if (stray) {
      reading.ignoredKey(
        stray,
        'Gemini CLI ignores this key at the top level',
        `write it as ${home}`,
      );
    }
  }

  for (const key of UNKNOWN) {
    const stray = at(root, key);
    // A key that is false asks for nothing, but for the one that is meant to turn hooks off.
    if (stray && (stray.value !== false || key === 'hooks.enabled')) {
      reading.ignoredKey(stray, 'Gemini CLI does not know this key, and ignores it');
    }
  }

  const tools = root.get('tools');
  const mcp = root.get('mcp');
  reading.misspelt(root, ['mcpServers', 'security', 'policyPaths']);
  reading.misspelt(tools, ['allowed', 'exclude', 'confirmationRequired', 'sandbox']);
  reading.misspelt(mcp, ['allowed', 'excluded']);
  reading.misspelt(root.get('security'), ['disableYoloMode', 'disableAlwaysAllow', 'folderTrust']);
  reading.duplicates(tools, mcp, ...(tools?.children ?? []));
}
