// Puts a configured MCP server on the project's allowlist.
import {
  ALLOWLIST_VERSION,
  allowlistAmong,
  listingOf,
  listingsIn,
  objection,
} from '../core/agents/grantwatch/allowlist.ts';
import { ALLOWLIST_PATHS } from '../core/agents/grantwatch/profile.ts';
import { unique } from '../core/base/collections.ts';
import type { Place } from '../core/base/paths.ts';
import { finish } from '../core/base/steps.ts';
import { didYouMean } from '../core/base/wording.ts';
import { edited } from '../core/fixes/fix.ts';
import { withAddition } from '../core/fixes/insertion.ts';
import type { Plain } from '../core/formats/tree.ts';
import type { Grant } from '../core/model/grant.ts';
import { locate, whereOf } from '../core/model/located.ts';
import { type Source, allGrantsOf, inProject, readSource } from '../core/model/source.ts';
import { readAndWrite } from '../workspace/atomic-write.ts';
import { UserError } from '../workspace/errors.ts';
import type { Project } from '../workspace/project.ts';
import { DANGLING } from '../workspace/text-file.ts';
import { prepareWrite } from '../workspace/write-fix.ts';

type ServerGrant = Extract<Grant, { role: 'server' }>;

/**
 * Returns the servers that it listed, which is none if they were all on the list. Only the
 * sources that `count` are searched for them.
 */
export function allowMcp(
  project: Project,
  name: string,
  counts: (source: Source) => boolean = () => true,
): string[] {
  return readAndWrite(() => {
    // Another process may have made the allowlist since the project was searched.
    finish(project.search());
    return addListings(project, name, counts);
  });
}

/** The names of the servers that the allowlist, if there is one, does not cover. */
export function unlistedServers(sources: readonly Source[], root: string): string[] {
  const listed = listingsIn(allowlistAmong(sources, root));
  const unlisted = serversAmong(sources).filter(({ server }) => objection(server, listed));
  return unique(unlisted.map(({ server }) => server.name));
}

function addListings(
  project: Project,
  name: string,
  counts: (source: Source) => boolean,
): string[] {
  // A link to an allowlist that is yet to be made is written through.
  const sources = project.read().filter(({ trouble }) => trouble !== DANGLING.trouble);
  const servers = serversNamed(name, sources.filter(counts));
  const file = allowlistFile(project, sources);
  let allowlist = file.root ? file : edited(file, firstText(sources, project.root));

  const isUnlisted = ({ server }: ServerGrant): boolean =>
    Boolean(objection(server, listingsIn(allowlist)));
  const listed: string[] = [];
  for (const grant of servers.filter(isUnlisted)) {
    refuseCredential(grant.source, name, project.context);
    refuseUnknownHost(grant, project.context);
    // Several configs may define the same server.
    if (!isUnlisted(grant)) continue;
    allowlist = edited(file, withListing(allowlist, grant));
    listed.push(grant.text);
  }

  const [problem] = allowlist.problems;
  if (problem) throw new UserError(`${name} cannot be listed: ${problem.message}.`);
  if (listed.length > 0) {
    const write = prepareWrite({ source: file, text: allowlist.text });
    write();
  }
  return listed;
}

const serversAmong = (sources: readonly Source[]): ServerGrant[] =>
  sources
    .flatMap((source) => allGrantsOf(source).filter((grant) => grant.role === 'server'))
    .filter(({ server }) => server.words.length + server.urls.length > 0);

/** The project's servers of that name, or with none, the user's. */
function serversNamed(name: string, sources: readonly Source[]): ServerGrant[] {
  const all = serversAmong(sources);
  const named = all.filter(({ owner }) => owner === name);
  if (named.length === 0) {
    const known = all.map(({ server }) => server.name);
    throw new UserError(`No MCP config has a server named ${name}.${didYouMean(name, known)}`);
  }

  const ofProject = named.filter(({ source }) => inProject(source));
  return ofProject.length > 0 ? ofProject : named;
}

/** The file to write, which is empty if it is not there yet. */
function allowlistFile({ root, locations, context }: Project, sources: readonly Source[]): Source {
  const source = allowlistAmong(sources, root);
  const problem = source?.problems[0];
  if (source && problem) {
    const where = whereOf(locate({ source, span: problem.span }, context));
    throw new UserError(`${where}: ${problem.message}. Repair it first.`);
  }

  const path = `${root}/${ALLOWLIST_PATHS[0]}`;
  const placed = locations.inProject(root, path);
  if (!placed) throw new UserError(`${root} is no place for an allowlist.`);
  return source?.path === path ? source : readSource({ ...placed, text: '' });
}

/** A new file takes over the servers of an allowlist that stands at another path. */
function firstText(sources: readonly Source[], root: string): string {
  const servers = listingsIn(allowlistAmong(sources, root));
  const text = `${JSON.stringify({ version: ALLOWLIST_VERSION, servers }, null, 2)}\n`;
  // An entry follows the layout of its list, and all on one line could not be reviewed.
  return text.replace('"servers": []', '"servers": [\n  ]');
}

function refuseCredential(source: Source, name: string, place: Place): void {
  const secret = source.secrets.find(({ server }) => server === name);
  if (!secret) return;
  const where = whereOf(locate({ source, span: secret.span }, place));
  throw new UserError(
    `${where}: ${secret.place} is a literal credential. Refer to a variable in its place, then try again.`,
  );
}

function refuseUnknownHost(grant: ServerGrant, place: Place): void {
  const { launcher, url_host: host } = listingOf(grant.server);
  if (launcher !== undefined || host !== undefined) return;
  throw new UserError(
    `${whereOf(locate(grant, place))}: the allowlist goes by the host, and this URL shows none. If a variable holds it, write the host out, then try again.`,
  );
}

function withListing(allowlist: Source, { server }: ServerGrant): string {
  // The round trip drops the fields that are undefined.
  const value = JSON.parse(JSON.stringify(listingOf(server))) as Plain;
  return withAddition(allowlist, { keys: ['servers'], appends: true, value });
}
