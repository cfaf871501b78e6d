// What is wrong only once the layers of config are merged.
import { listSome } from '../../base/wording.ts';
import { valuesOf } from '../../formats/tree.ts';
import type { Grant } from '../../model/grant.ts';
import { type Slip, type Source, inProject } from '../../model/source.ts';
import { presetMode } from './config.ts';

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
  return grants
    .filter(
      ({ role, key, source }) => role === 'marker' && key === 'disabled_tools' && inProject(source),
    )
    .flatMap((list) => {
      const lost = grants.filter(
        (other) =>
          other.role === 'rule' &&
          other.key === 'disabled_tools' &&
          other.owner === list.owner &&
          !inProject(other.source) &&
          !valuesOf(list.node).includes(other.node.string ?? ''),
      );
      return lost.length > 0
        ? slip(
            list,
            'disabled_tools',
            `this replaces the user's own list, and so switches off ${listSome(lost.map(({ text }) => text))}`,
          )
        : [];
    });
}

function unmatchedProfiles(grants: readonly Grant[]): Placed[] {
  const chosen = grants.findLast(
    ({ node, ignored }) => node.key === 'default_permissions' && !ignored,
  );
  const defined = grants.find(({ key }) => key.startsWith('permissions.'));
  if (!chosen) {
    return defined
      ? [
          slip(
            defined,
            '[permissions]',
            'Codex does not start unless default_permissions chooses one of these tables',
            'set default_permissions',
          ),
        ]
      : [];
  }
  const name = chosen.node.string ?? '';
  // A project may choose a table of the user's, whose files an audit can leave out.
  const isUndefined =
    !presetMode(name) &&
    !inProject(chosen.source) &&
    !grants.some(({ source }) => source.root?.get('permissions', name));
  return isUndefined
    ? [
        slip(
          chosen,
          chosen.text,
          `Codex does not start, since there is no table [permissions.${name}]`,
        ),
      ]
    : [];
}

/** A project's table may only adjust a server of the user's, whose files an audit can leave out. */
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
