// Reads what the settings demand in a folder. It takes git and the parsers, so it is part of the
// closer look's bundle.
import { type Expectation, configIn } from '../../../core/agents/grantwatch/config.ts';
import type { Span } from '../../../core/formats/tree.ts';
import { type Site, describeAction } from '../../../core/model/action.ts';
import { locate, whereOf } from '../../../core/model/located.ts';
import type { Source } from '../../../core/model/source.ts';
import { causeOf } from '../../../workspace/errors.ts';
import { repositoryOf } from '../../../workspace/repository.ts';
import { ownCommandsIn } from '../own-commands.ts';
import { type Versions, configsAround } from './configs.ts';
import type { Demand, Demands } from './demand.ts';
import { coverOf } from './expected.ts';
import { faultOfDemands, perhapsMeant } from './faults.ts';

export interface DemandsRead extends Demands {
  /** Why git did not tell what is committed. */
  gitFailure?: string;
  /** It may quote a credential from the settings. */
  mayHoldSecret: boolean;
}

export async function readDemands(site: Site): Promise<DemandsRead> {
  const { files, failure } = await configsAround(site);
  const project = { ...site, folder: repositoryOf(site.folder) ?? site.folder };
  const list = files.flatMap((versions) => demandsOfBoth(versions, project));
  const own = ownCommandsIn(files, project);

  const quotesFault = own.unread.length > 0 || list.some(({ origin }) => origin === 'unread');
  const sources = files.flatMap(({ onDisk, committed }) => [onDisk, committed]);
  return {
    list,
    own,
    gitFailure: failure === undefined ? undefined : causeOf(failure),
    mayHoldSecret: quotesFault || sources.some((source) => source && source.secrets.length > 0),
  };
}

/** What both versions demand is listed once, at its line on disk. */
function demandsOfBoth({ onDisk, committed, isInGit }: Versions, project: Site): Demand[] {
  const now = onDisk ? demandsIn(onDisk, project) : [];
  if (!isInGit) return now;

  const atHead = committed ? demandsIn(committed, project) : [];
  const meaningOf = ({ verdict, agents, cover }: Demand): string =>
    JSON.stringify([verdict, agents, cover]);
  const [meantNow, meantAtHead] = [new Set(now.map(meaningOf)), new Set(atHead.map(meaningOf))];
  return [
    ...now.map((each): Demand => {
      return meantAtHead.has(meaningOf(each)) ? each : { ...each, only: 'uncommitted' };
    }),
    ...atHead
      .filter((each) => !meantNow.has(meaningOf(each)))
      .map((each): Demand => ({ ...each, only: 'committed' })),
  ];
}

function demandsIn(source: Source, project: Site): Demand[] {
  const { protections, expect } = configIn(source);
  // The user's relative paths are about the project at hand.
  const folder = source.folder ?? project.folder;
  const at = (span: Span): string => whereOf(locate({ source, span }, project));

  const byProtections = protections.map((recorded): Demand => {
    const { name, verdict, commands, reads, edits, reason, span } = recorded;
    const protection = { name, verdict, commands, reads, edits, folder };
    const cover = { kind: 'protection', protection } as const;
    return { origin: 'protection', name, verdict, where: at(span), reason, cover };
  });

  const byExpect = expect
    .filter(excludesAllow)
    .map(({ action, verdicts, agents, reason, span }): Demand => ({
      origin: 'expect',
      name: describeAction(action),
      verdict: verdicts.includes('ask') ? 'ask' : 'deny',
      where: at(span),
      agents,
      reason,
      cover: coverOf(action, { ...project, folder }),
    }));

  const fault = faultOfDemands(source);
  if (!fault) return [...byProtections, ...byExpect];
  const byFault = perhapsMeant(source, folder).map((protection): Demand => ({
    origin: 'unread',
    name: fault.message,
    verdict: 'ask',
    where: at(fault.span),
    cover: { kind: 'protection', protection },
  }));
  return [...byProtections, ...byExpect, ...byFault];
}

const excludesAllow = ({ verdicts }: Expectation): boolean => !verdicts.includes('allow');
