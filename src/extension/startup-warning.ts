import { type Disposable, type Memento, commands } from 'vscode';
import { unique } from '../core/base/collections.ts';
import { shortHash } from '../core/base/hash.ts';
import { count, listSome } from '../core/base/wording.ts';
import type { Audits } from './audits.ts';
import type { Notices } from './notices.ts';
import { settings } from './settings.ts';
import { FOCUS_VIEW } from './tree.ts';

const KEY = 'warnedAbout';
const REMEMBERED = 5000;
const REVIEW = 'Review in Panel';

/**
 * Warns once, after the first audit, about the high-risk grants that it has not warned about
 * before.
 */
export function warnAtStartup(audits: Audits, notices: Notices, memory: Memento): Disposable {
  const subscription = audits.onDidChange(async () => {
    subscription.dispose();
    const risky = audits.findings.filter(({ risk, grant }) => risk === 'high' && grant);
    const names = unique(
      risky.map(({ source, grant }) => shortHash(`${source.path} ${grant?.identity}`)),
    );
    const known = memory.get<string[]>(KEY, []);
    if (!settings().startupWarning || names.every((name) => known.includes(name))) return;
    await memory.update(KEY, unique([...known, ...names]).slice(-REMEMBERED));
    const agents = listSome(unique(risky.map(({ source }) => source.agent.name)));
    const act = names.length > 1 ? 'act' : 'acts';
    const choice = await notices.warn(
      `Grantwatch found ${count(names.length, 'high-risk grant')} that ${act} without asking you (${agents}).`,
      REVIEW,
    );
    if (choice === REVIEW) await commands.executeCommand(FOCUS_VIEW);
  });
  return subscription;
}
