export const risks = ['safe', 'low', 'medium', 'high'] as const;
export type Risk = (typeof risks)[number];

export const rank = (risk: Risk): number => risks.indexOf(risk);
export const atLeast = (risk: Risk, floor: Risk): boolean => rank(risk) >= rank(floor);
export const worse = (a: Risk, b: Risk): Risk => (atLeast(a, b) ? a : b);
export const worstFirst = (a: { risk: Risk }, b: { risk: Risk }): number =>
  rank(b.risk) - rank(a.risk);

/** A risk with the reason for it. */
export interface Concern {
  risk: Risk;
  reason: string;
  /** Which hazard it is, for those who treat one apart. */
  id?: string;
  /** The verb that it rests on, if it is a guess. */
  verb?: string;
  /** It is about a source, whose change the gate can read and judge for itself. */
  judgedByChange?: boolean;
}
