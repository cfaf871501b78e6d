// What `init` asks on a terminal. A step that a flag names, or that is done, is not asked about.
import type { Steps } from '../app/init.ts';
import { unlistedServers } from '../app/mcp-allow.ts';
import { configToChange } from '../app/team-project.ts';
import { checkAction, existingWorkflow } from '../app/workflow.ts';
import { configIn } from '../core/agents/grantwatch/config.ts';
import { count, listSome } from '../core/base/wording.ts';
import { BUILT_IN_NAMES } from '../core/hazards/protection-groups.ts';
import type { Finding } from '../core/rules/results.ts';
import { mask } from '../core/secrets/mask.ts';
import { CHECKS, hasCommitHook } from '../gate/install/commit-hook.ts';
import { UserError, isForUser } from '../workspace/errors.ts';
import type { Project } from '../workspace/project.ts';
import { checkChoice } from './command.ts';
import { findingLines } from './init-text.ts';
import { builtInLines } from './protect-text.ts';
import { ask, tell } from './terminal.ts';

export const PROTECTION_CHOICES = [...BUILT_IN_NAMES, 'all'];

export const protectionsNamed = (names: string[]): string[] =>
  names.includes('all') ? [...BUILT_IN_NAMES] : names;

class BrokenOff extends Error {}

/** Undefined with no terminal, or where the person breaks off. */
export async function askForSteps(
  project: Project,
  open: readonly Finding[],
  flagged: Steps,
): Promise<Steps | undefined> {
  if (!process.stdin.isTTY) return undefined;
  try {
    return {
      accept: await wantsToAccept(open),
      protections:
        flagged.protections.length > 0 ? flagged.protections : await protectionsWanted(project),
      allowlist: flagged.allowlist || (await wantsAllowlist(project)),
      hook: flagged.hook || (await wantsHook(project)),
      workflow: flagged.workflow ?? (await actionForWorkflow(project)),
    };
  } catch (error) {
    if (error instanceof BrokenOff) return undefined;
    throw error;
  }
}

/** Asks again until `read` takes the answer. */
async function answerTo<T>(question: string, read: (answer: string) => T): Promise<T> {
  for (;;) {
    const answer = await ask(question);
    if (answer === undefined) throw new BrokenOff();
    try {
      return read(answer);
    } catch (error) {
      if (!isForUser(error)) throw error;
      tell(error.message);
    }
  }
}

const agreesTo = (question: string): Promise<boolean> =>
  answerTo(`${question} [Y/n]`, (answer) => {
    if (/^(y|yes|)$/i.test(answer)) return true;
    if (/^no?$/i.test(answer)) return false;
    throw new UserError('Answer y or n.');
  });

async function wantsToAccept(open: readonly Finding[]): Promise<boolean> {
  tell(findingLines(open).join('\n'));
  return open.length === 0 || agreesTo('Accept what is there, so that only new findings fail?');
}

async function protectionsWanted(project: Project): Promise<string[]> {
  if (configIn(configToChange(project)).protections.length > 0) return [];
  tell(['', 'A protection makes every agent ask first:', ...builtInLines()].join('\n'));
  return answerTo('Which do you want? (names, all, or Enter for none)', (answer) => {
    const names = answer.split(/[\s,]+/).filter((name) => name !== '' && name !== 'none');
    return protectionsNamed(
      names.map((name) => checkChoice('A protection', name, PROTECTION_CHOICES)),
    );
  });
}

async function wantsAllowlist(project: Project): Promise<boolean> {
  const names = unlistedServers(project.read(), project.root);
  if (names.length === 0) return false;
  const servers = `${count(names.length, 'MCP server')} (${mask(listSome(names, 5))})`;
  return agreesTo(`\nPut ${servers} on an allowlist, so that any other is refused?`);
}

async function wantsHook(project: Project): Promise<boolean> {
  if (!project.repository || (await hasCommitHook(project, CHECKS.widenings))) return false;
  return agreesTo('\nAdd a commit hook that stops a risky widening until it is accepted?');
}

async function actionForWorkflow(project: Project): Promise<string | undefined> {
  if (!project.repository || existingWorkflow(project)) return undefined;
  tell('\nA GitHub workflow can review each pull request. It runs your copy of Grantwatch.');
  return answerTo(
    'Where is that, as OWNER/grantwatch@COMMIT? (Enter for no workflow)',
    (action) => {
      if (action === '') return undefined;
      checkAction(action);
      return action;
    },
  );
}
