import type { Concern } from '../base/risk.ts';

/** Stands for every tool of a server, whose real names we cannot see without starting it. */
export const ANY_TOOL = 'any_tool';

// Each of these matches one whole word of a tool's name.
const READS =
  /^(get|list|read|search|find|describe|view|show|fetch|resolve|check|count|inspect|status)$/;
const DELETES =
  /^(delete|remove|drop|destroy|truncate|purge|wipe|erase|terminate|kill|rm|reset|revoke)$/;
const EXECUTES = /^(execute|exec|run|eval|evaluate|shell|bash|terminal|command|spawn|powershell)$/;
const REACHES = /^(deploy|publish|merge|send|transfer|pay|refund|push|apply)$/;
/** What makes a name such as `run_tests` harmless. */
const EVERYDAY_RUN = /^(tests?|lint|linter|build|audit|checks?|dry)$/;

/** An MCP tool can only be judged by its name. */
export function toolConcern(tool: string): Concern {
  if (tool === ANY_TOOL) {
    return {
      risk: 'medium',
      reason: 'Trusts every tool that the server offers, now or after an update',
    };
  }

  // The first verb decides, so that `get_deploy_log` only reads.
  const words = wordsOfName(tool);
  const verb = words.find(isVerb) ?? '';
  if (DELETES.test(verb)) return { risk: 'medium', reason: 'The tool is named for deleting' };
  if (EXECUTES.test(verb) && !words.some((word) => EVERYDAY_RUN.test(word))) {
    return { risk: 'medium', reason: 'The tool is named for running code' };
  }
  if (REACHES.test(verb)) {
    return { risk: 'medium', reason: 'The tool is named for acting on other people or systems' };
  }
  return READS.test(verb)
    ? { risk: 'safe', reason: 'The tool is named for reading' }
    : { risk: 'low', reason: 'The tool may change something' };
}

/** Splits `camelCase`, `snake_case` and `kebab-case` alike. */
function wordsOfName(name: string): string[] {
  const spaced = name.replace(/([a-z])([A-Z])/g, '$1 $2');
  return spaced.toLowerCase().split(/[^a-z]+/);
}

const isVerb = (word: string): boolean =>
  [READS, DELETES, EXECUTES, REACHES].some((verbs) => verbs.test(word));
