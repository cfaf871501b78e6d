import { type Disposable, type Memento, commands } from 'vscode';
import { unique } from '../core/base/collections.ts';
import { shortHash } from '../core/base/hash.ts';
import { clip, count, listSome } from '../core/base/wording.ts';
import type { Grant } from '../core/model/grant.ts';
import { RevocationLog } from '../workspace/revocation-log.ts';
import { isPending } from '../workspace/state-revocation.ts';
import type { Audits } from './audits.ts';
import type { Notices } from './notices.ts';
import { settings } from './settings.ts';
import { FOCUS_VIEW } from './tree.ts';

const KEY = 'warnedAbout';
const REMEMBERED = 5000;
const REVIEW = 'Review in Panel';

/** Each revocation gives a grant a new name, so that it is news if it comes back. */
function nameOf(grant: Grant, log: RevocationLog): string {
  const name = shortHash(`${grant.source.path} ${grant.identity}`);
  const revoked = log.timeOf(grant);
  return revoked === undefined ? name : `${name} ${revoked}`;
}

function describeReturn(back: readonly Grant[]): string {
  const texts = unique(back.map(({ text }) => clip(text, 80)));
  if (texts.length === 0) return '';
  const verb = texts.length > 1 ? 'are' : 'is';
  return ` ${listSome(texts)}, which you revoked, ${verb} back.`;
}

/**
 * Warns once, after the first audit, about the high-risk grants that it has not warned about
 * before.
 */
export function warnAtStartup(audits: Audits, notices: Notices, memory: Memento): Disposable {
  const subscription = audits.onDidChange(async () => {
    subscription.dispose();
    const risky = audits.findings.filter(({ risk, grant }) => risk === 'high' && grant);
    const grants = risky.flatMap(({ grant }) => grant ?? []);
    const log = new RevocationLog(audits.machine);
    const names = unique(grants.map((grant) => nameOf(grant, log)));
    const known = memory.get<string[]>(KEY, []);
    if (!settings().startupWarning || names.every((name) => known.includes(name))) return;
    await memory.update(KEY, unique([...known, ...names]).slice(-REMEMBERED));

    const back = grants.filter(
      (grant) =>
        log.timeOf(grant) !== undefined &&
        !known.includes(nameOf(grant, log)) &&
        !isPending(audits.machine, grant),
    );
    const agents = listSome(unique(risky.map(({ policy }) => policy.agent.name)));
    const act = names.length > 1 ? 'act' : 'acts';
    const choice = await notices.warn(
      `Grantwatch found ${count(names.length, 'high-risk grant')} that ${act} without asking you (${agents}).${describeReturn(back)}`,
      REVIEW,
    );
    if (choice === REVIEW) await commands.executeCommand(FOCUS_VIEW);
  });
  return subscription;
}
