// opencode's official action. It refuses those without write access, and no input lets them in.
import type { OfficialAction } from '../../model/launch.ts';
import type { Slot } from './slot.ts';

export const action: OfficialAction<Slot> = {
  names: ['anomalyco/opencode/github', 'sst/opencode/github'],
  inputs: [],
  admits: {},
};
