import type { Concern } from '../base/risk.ts';

/** Stands for every tool of a server, whose real names we cannot see without starting it. */
export const ANY_TOOL = 'any_tool';

const READS =
  /^(get|list|read|search|find|describe|view|show|fetch|resolve|check|count|inspect|status)$/;
const DELETES =
  /^(delete|remove|drop|destroy|truncate|purge|wipe|erase|terminate|kill|rm|reset|revoke)$/;
const EXECUTES = /^(execute|exec|run|eval|evaluate|shell|bash|terminal|command|spawn|powershell)$/;
const REACHES = /^(deploy|publish|merge|send|transfer|pay|refund|push|apply)$/;
const EVERYDAY_RUN = /^(tests?|lint|linter|build|audit|checks?|dry)$/;

/** An MCP tool can only be judged by its name. */
export function toolConcern(tool: string): Concern {
  if (tool === ANY_TOOL) {
    return {
      risk: 'medium',
      reason: 'Trusts every tool that the server offers, now or after an update',
    };
  }
  const words = tool
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/);
  const verb =
    words.find((word) => [READS, DELETES, EXECUTES, REACHES].some((verbs) => verbs.test(word))) ??
    '';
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
