import type { Source } from '../model/source.ts';
import type { Rule, Scene } from './rule.ts';

const LITERAL = {
  risk: 'medium',
  detail: 'holds a literal credential',
  safer: 'replace the credential, and take the new one from an environment variable',
} as const;
const LOGIN = {
  risk: 'high',
  detail: 'lets whoever gets a copy of the project use the account',
  safer: 'log out to end that login, remove the file, and add it to .gitignore',
} as const;

/** Git ignores it, or it is the user's own in a home folder that is no repository. */
function isKeptLogin({ kind, path, folder }: Source, { unreviewed, policy }: Scene): boolean {
  if (!kind.isLogin) return false;
  const { context } = policy;
  const isUsersOwn = folder === context.home && context.file(`${folder}/.git/HEAD`) === undefined;
  return isUsersOwn || unreviewed.has(path);
}

export const secretInConfig: Rule = {
  id: 'secret-in-config',
  summary: 'A source holds a literal credential',
  check: (scene) =>
    scene.sources
      .filter((source) => !isKeptLogin(source, scene))
      .flatMap((source) =>
        source.secrets
          .filter((secret) => !secret.isStandIn && scene.concerns(secret))
          .map(({ span, place }) => ({
            source,
            span,
            title: place,
            ...(source.kind.isLogin ? LOGIN : LITERAL),
            grant: scene.grants.find(
              (grant) =>
                grant.span === span || (grant.source === source && grant.span.start === span.start),
            ),
          })),
      ),
};
