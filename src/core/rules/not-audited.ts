import type { Rule } from './rule.ts';

export const notAudited: Rule = {
  id: 'not-audited',
  summary: 'A file or key may grant or run something, and Grantwatch does not model it',
  check: ({ sources, concerns }) =>
    sources.flatMap((source) =>
      source.blindSpots.filter(concerns).map(({ span, title, detail }) => ({
        source,
        span,
        risk: 'safe',
        title,
        detail,
        safer: 'read it yourself',
      })),
    ),
};
