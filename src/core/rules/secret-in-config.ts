import type { Rule } from './rule.ts';

export const secretInConfig: Rule = {
  id: 'secret-in-config',
  summary: 'A source holds a literal credential',
  check: ({ sources, grants, concerns }) =>
    sources.flatMap((source) =>
      source.secrets.filter(concerns).map(({ span, place }) => ({
        source,
        span,
        risk: 'medium',
        title: place,
        detail: 'holds a literal credential',
        safer: 'replace the credential, and take the new one from an environment variable',
        grant: grants.find(
          (grant) =>
            grant.span === span || (grant.source === source && grant.span.start === span.start),
        ),
      })),
    ),
};
