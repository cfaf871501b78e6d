// What is wrong only once the layers of config are merged.
import { listSome } from '../../base/wording.ts';
import { valuesOf } from '../../formats/tree.ts';
import type { Grant } from '../../model/grant.ts';
import { type Slip, type Source, inProject } from '../../model/source.ts';
import { presetMode } from './switches.ts';

type Placed = Slip & { source: Source };

const slip = ({ source, span }: Grant, title: string, detail: string, safer?: string): Placed => ({
  source,
  span,
  risk: 'medium',
  title,
  detail,
  safer,
});

export const slips = (grants: readonly Grant[]): Placed[] => [
  ...replacedLists(grants),
  ...unmatchedProfiles(grants),
  ...serversWithNoTransport(grants),
];

/** A project's list takes the place of the user's. */
function replacedLists(grants: readonly Grant[]): Placed[] {
  const disabling = grants.filter(({ key }) => key === 'disabled_tools');
  const projectLists = disabling.filter(
    ({ role, source }) => role === 'marker' && inProject(source),
  );
  const userRules = disabling.filter(({ role, source }) => role === 'rule' && !inProject(source));

  return projectLists.flatMap((list) => {
    const kept = valuesOf(list.node);
    const lost = userRules.filter(
      ({ owner, node }) => owner === list.owner && !kept.includes(node.string ?? ''),
    );
    if (lost.length === 0) return [];
    const names = listSome(lost.map(({ text }) => text));
    return slip(
      list,
      'disabled_tools',
      `this replaces the user's own list, and so switches off ${names}`,
    );
  });
}

function unmatchedProfiles(grants: readonly Grant[]): Placed[] {
  const chosen = grants.findLast(
    ({ node, ignored }) => node.key === 'default_permissions' && !ignored,
  );
  return chosen ? undefinedProfile(chosen, grants) : unchosenProfile(grants);
}

function unchosenProfile(grants: readonly Grant[]): Placed[] {
  const defined = grants.find(({ key }) => key.startsWith('permissions.'));
  if (!defined) return [];
  const detail = 'Codex does not start unless default_permissions chooses one of these tables';
  return [slip(defined, '[permissions]', detail, 'set default_permissions')];
}

function undefinedProfile(chosen: Grant, grants: readonly Grant[]): Placed[] {
  // A project may choose a table of the user's, whose files an audit can leave out.
  if (inProject(chosen.source)) return [];
  const name = chosen.node.string ?? '';
  if (presetMode(name)) return [];
  if (grants.some(({ source }) => source.root?.get('permissions', name))) return [];

  const detail = `Codex does not start, since there is no table [permissions.${name}]`;
  return [slip(chosen, chosen.text, detail)];
}

/** A project's table may just adjust a user's server, whose files an audit can leave out. */
function serversWithNoTransport(grants: readonly Grant[]): Placed[] {
  const servers = grants.filter((grant) => grant.role === 'server');
  const defined = new Set(
    servers
      .filter(({ server }) => server.words.length + server.urls.length > 0)
      .map(({ owner }) => owner),
  );
  return servers
    .filter(({ owner, source }) => source.scope === 'user' && !defined.has(owner))
    .map((grant) =>
      slip(
        grant,
        `mcp_servers.${grant.owner}`,
        'Codex does not start, since this server has neither a command nor a url',
        'give it one, or remove the table',
      ),
    );
}
