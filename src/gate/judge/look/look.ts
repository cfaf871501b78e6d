import type { Concern } from '../../../core/base/risk.ts';
import type { CommandInLine } from '../../../core/hazards/assess.ts';
import type { Site } from '../../../core/model/action.ts';
import type { Checkouts } from './checkouts.ts';

/** A command that is about to be held. */
export interface Sight extends CommandInLine {
  concern: Concern;
  site: Site;
  checkouts: Checkouts;
}

/** The concern as it turns out to be here. Undefined where that cannot be told. */
export type Look = (sight: Sight) => Promise<Concern | undefined>;
