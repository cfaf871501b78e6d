import { changedBlindSpots } from '../drift/blind-spots.ts';
import type { BlindSpot, Source } from '../model/source.ts';
import type { Rule, Scene } from './rule.ts';

const toReport = (source: Source, { onlyChanges }: Scene): BlindSpot[] =>
  onlyChanges ? changedBlindSpots(source, onlyChanges.get(source.path)) : source.blindSpots;

export const notAudited: Rule = {
  id: 'not-audited',
  summary: 'A file or key may grant or run something, and Grantwatch does not model it',
  check: (scene) =>
    scene.sources.flatMap((source) =>
      toReport(source, scene)
        .filter(scene.concerns)
        .map(({ span, title, detail }) => ({
          source,
          span,
          risk: 'safe',
          title,
          detail,
          safer: 'read it yourself',
        })),
    ),
};
