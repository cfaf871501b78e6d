import type { Observation } from '../rule.ts';

/** Why one grant does not do what it seems to. */
export type Remark = Pick<Observation, 'risk' | 'detail' | 'safer' | 'witness'>;
