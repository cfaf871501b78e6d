import type { RuleId } from '../model/rule-ids.ts';
import { dangerousGrant } from './dangerous-grant.ts';
import { expectationFailed } from './expectation-failed.ts';
import { ineffectiveRule } from './ineffective-rule.ts';
import { localWidens } from './local-widens.ts';
import { mcpInsecure } from './mcp-insecure.ts';
import { mcpNotAllowed } from './mcp-not-allowed.ts';
import { mcpUnpinned } from './mcp-unpinned.ts';
import { notAudited } from './not-audited.ts';
import type { Rule, RuleDescription } from './rule.ts';
import { runsCommand } from './runs-command.ts';
import { safetyOff } from './safety-off.ts';
import { secretInConfig } from './secret-in-config.ts';
import { unreadable } from './unreadable.ts';
import { unrestricted } from './unrestricted.ts';
import { widened } from './widened.ts';

/** Every rule. The compiler refuses an id that has none. */
export const RULES_BY_ID: Record<RuleId, Rule | RuleDescription> = {
  widened,
  unreadable,
  'safety-off': safetyOff,
  unrestricted,
  'secret-in-config': secretInConfig,
  'expectation-failed': expectationFailed,
  'mcp-not-allowed': mcpNotAllowed,
  'dangerous-grant': dangerousGrant,
  'runs-command': runsCommand,
  'mcp-insecure': mcpInsecure,
  'mcp-unpinned': mcpUnpinned,
  'local-widens': localWidens,
  'ineffective-rule': ineffectiveRule,
  'not-audited': notAudited,
};

/** The rules that look at one policy. The auditor calls the others by name. */
export const rules: readonly Rule[] = Object.values(RULES_BY_ID).filter((rule) => 'check' in rule);
