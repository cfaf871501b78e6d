import { dangerousGrant } from './dangerous-grant.ts';
import { ineffectiveRule } from './ineffective-rule.ts';
import { localWidens } from './local-widens.ts';
import { mcpInsecure } from './mcp-insecure.ts';
import { mcpUnpinned } from './mcp-unpinned.ts';
import type { Rule } from './rule.ts';
import { runsCommand } from './runs-command.ts';
import { safetyOff } from './safety-off.ts';
import { secretInConfig } from './secret-in-config.ts';
import { unreadable } from './unreadable.ts';
import { unrestricted } from './unrestricted.ts';
import { widened } from './widened.ts';

/** The rules that look at one policy. */
export const rules: readonly Rule[] = [
  widened,
  unreadable,
  safetyOff,
  unrestricted,
  secretInConfig,
  dangerousGrant,
  runsCommand,
  mcpInsecure,
  mcpUnpinned,
  localWidens,
  ineffectiveRule,
];
