import { wordSet } from '../base/collections.ts';
import type { Concern } from '../base/risk.ts';
import type { Site } from '../model/action.ts';
import { type FileUse, fileUses } from '../shell/file-uses.ts';
import type { Invocation } from '../shell/invocations.ts';
import { CHANGES_FILES, bulkDeletionConcerns, removalConcern } from './deletion-risk.ts';
import { pathConcern } from './path-risk.ts';

/** Devices that take output and store nothing. */
const NO_FILE = /^\/dev\/(null|stdout|stderr|tty|fd\/\d+)$/;
/** Programs that can carry data to another machine. */
const SENDERS = wordSet(
  'curl wget scp rsync rclone http.server gh nc ncat netcat socat ssh telnet mail sendmail iwr irm invoke-webrequest invoke-restmethod',
);
const LOADS_OR_COPIES = /^(source|\.|cp|copy|copy-item)$/;

export const sendsData = ({ program }: Invocation): boolean => SENDERS.has(program);

/** What is wrong with the files that one invocation reads, writes or deletes. */
export function fileConcerns(invocation: Invocation, place: Site): Concern[] {
  const bulk = bulkDeletionConcerns(invocation, place);
  if (bulk) return bulk;

  return fileUses(invocation, place)
    .map((file) => useConcern(file, invocation, place))
    .filter((concern) => concern !== undefined);
}

function useConcern(
  { path, use }: FileUse,
  invocation: Invocation,
  place: Site,
): Concern | undefined {
  switch (use) {
    case 'read':
      return readConcern(path, invocation, place);
    case 'write':
      return writeConcern(path, invocation, place);
    case 'delete':
      return removalConcern(path, invocation, place);
  }
}

function readConcern(path: string, invocation: Invocation, place: Site): Concern | undefined {
  const concern = pathConcern('read', path, place);
  if (!concern) return undefined;
  if (sendsData(invocation)) return { risk: 'high', reason: 'Sends secrets to another machine' };

  // A project's own `.env` is loaded and copied in everyday work.
  if (concern.risk === 'medium' && LOADS_OR_COPIES.test(invocation.program)) return undefined;
  return concern;
}

function writeConcern(path: string, { program }: Invocation, place: Site): Concern | undefined {
  if (NO_FILE.test(path)) return undefined;
  if (program === 'mkdir') return CHANGES_FILES;
  return pathConcern('write', path, place) ?? CHANGES_FILES;
}
