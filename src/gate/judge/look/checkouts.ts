import { memoize } from '../../../core/base/memo.ts';
import { below } from '../../../core/base/paths.ts';
import { Branches } from '../../../workspace/branches.ts';
import { repositoryOf } from '../../../workspace/repository.ts';
import { WorkTree } from '../../../workspace/work-tree.ts';

export interface Checkout {
  files: WorkTree;
  branches: Branches;
  /** A path as git lists it. Undefined outside the checkout. */
  relative(path: string): string | undefined;
}

/** The checkouts that were looked at, so that git is asked each thing once for many calls. */
export class Checkouts {
  private readonly at = memoize((root): Checkout => ({
    files: new WorkTree(root),
    branches: new Branches(root),
    relative: (path) => below(root, path),
  }));

  holding(folder: string | undefined): Checkout | undefined {
    const root = folder && repositoryOf(folder);
    return root ? this.at(root) : undefined;
  }
}
