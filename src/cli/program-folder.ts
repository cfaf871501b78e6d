import { dirname } from '../core/base/paths.ts';
import { toCorePath } from '../workspace/machine.ts';

/** Where the bundles of the running program are. */
export const programFolder = (): string => dirname(toCorePath(import.meta.url));
