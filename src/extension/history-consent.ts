// The agents' histories hold private talk, so they are read only once the user has agreed.
import { ConfigurationTarget, window, workspace } from 'vscode';
import { DEFAULT_DAYS } from '../app/usage.ts';

export type Consent = 'ask' | 'yes' | 'no';

const KEY = 'readHistories';
export const CONSENT_SETTING = `grantwatch.${KEY}`;

export const WHAT_IS_READ = `Grantwatch reads the tool calls of the last ${DEFAULT_DAYS} days from the agents' own session files on this computer: the commands, paths and URLs, but not what you and the agent said. Secrets are hidden. Nothing is stored, and nothing is sent anywhere.`;

const QUESTION = "May Grantwatch read your agents' histories?";
const WHY =
  'They show which grants your work needs. Without them, Narrow keeps the everyday uses of each program.';
const YES = 'Read Histories';
const NO = "Don't Read";

/** Only the user's own value counts, so that a workspace cannot agree for them. */
export function consent(): Consent {
  const value = workspace.getConfiguration('grantwatch').inspect(KEY)?.globalValue;
  return value === 'yes' || value === 'no' ? value : 'ask';
}

export async function keepConsent(answer: Consent): Promise<void> {
  await workspace.getConfiguration('grantwatch').update(KEY, answer, ConfigurationTarget.Global);
}

/** Asks unless the user has answered before. It is still `ask` if they cancel. */
export async function askForConsent(): Promise<Consent> {
  if (consent() !== 'ask') return consent();

  const detail = `${WHAT_IS_READ}\n\n${WHY} The setting ${CONSENT_SETTING} keeps your answer.`;
  const choice = await window.showInformationMessage(QUESTION, { modal: true, detail }, YES, NO);
  if (choice !== undefined) await keepConsent(choice === YES ? 'yes' : 'no');
  return consent();
}
