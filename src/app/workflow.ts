// Writes the GitHub workflow that reviews each pull request.
import { existsSync } from 'node:fs';
import { below } from '../core/base/paths.ts';
import { writeFiles } from '../workspace/atomic-write.ts';
import { UserError } from '../workspace/errors.ts';
import { expand } from '../workspace/expand.ts';
import type { Project } from '../workspace/project.ts';
import { readText } from '../workspace/text-file.ts';

const WORKFLOWS = '.github/workflows';
/** `OWNER/REPO@REF`, or the path of a copy in the repository itself. */
const ACTION = /^([\w.-]+\/[\w./-]+@[\w./-]+|\.\/[\w./-]+)$/;

export function checkAction(action: string): void {
  if (ACTION.test(action)) return;
  throw new UserError(
    `"${action}" names no action. Give your copy of Grantwatch on GitHub, as OWNER/grantwatch@COMMIT.`,
  );
}

/** The workflow that runs Grantwatch already, or that has the name which ours would get. */
export function existingWorkflow({ repository }: Project): string | undefined {
  const files = ['yml', 'yaml'].flatMap((ending) =>
    expand(`${repository}/${WORKFLOWS}/*.${ending}`),
  );
  const runsUs = (path: string): boolean =>
    /^[^#\n]*(uses: *\S*grantwatch|grantwatch (diff|scan))/im.test(readText(path)?.text ?? '');
  const ours = `${repository}/${WORKFLOWS}/grantwatch.yml`;
  return files.find(runsUs) ?? (existsSync(ours) ? ours : undefined);
}

/** Returns its path. There must be no `existingWorkflow`. */
export function writeWorkflow({ repository = '', root }: Project, action: string): string {
  const path = `${repository}/${WORKFLOWS}/grantwatch.yml`;
  const content = workflowText(action, below(repository, root));
  writeFiles([{ path, content, expected: Buffer.alloc(0) }]);
  return path;
}

function workflowText(action: string, subfolder: string | undefined): string {
  const path = subfolder ? `          path: ${JSON.stringify(subfolder)}\n` : '';
  return `name: Agent permissions
on: pull_request
permissions:
  contents: read
jobs:
  grantwatch:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: ${action}
        with:
${path}          fail-on: medium
          scan-fail-on: medium
`;
}
