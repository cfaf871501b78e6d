import assert from 'node:assert/strict';
import { explain, withOpenWorkspace } from '../../src/app/explain.ts';
import { assignWorkspaceFile } from '../../src/app/many-folders.ts';
import { planRevoke } from '../../src/app/revoke.ts';
import { agentById } from '../../src/core/agents/index.ts';
import { toCorePath } from '../../src/workspace/machine.ts';
import { audited } from '../support/folders.js';
import { Scratch } from '../support/scratch.js';

const approving = (rules) => ({
  folders: [{ path: 'project' }],
  settings: { 'chat.tools.terminal.autoApprove': rules },
});

describe('the open workspace file', () => {
  for (const name of [
    '../app.code-workspace',
    '../far/away/app.code-workspace',
    'app.code-workspace',
  ]) {
    it(`is audited once, answers and can be fixed at ${name}`, async () => {
      const scratch = new Scratch({ [name]: approving({ '/.*/': true }) }).commit();
      const folder = await audited(scratch);
      const path = toCorePath(scratch.path(name));
      assignWorkspaceFile(path, [folder]);
      await folder.refresh('files');

      const { findings, grants, sources } = folder.audit;
      assert.equal(findings.filter(({ rule }) => rule === 'unrestricted').length, 1);

      const input = withOpenWorkspace(
        folder.input,
        sources.find((source) => source.path === path),
      );
      const { answers } = explain(
        input,
        { kind: 'shell', command: 'make deploy' },
        agentById('vscode'),
      );
      assert.equal(answers[0].verdict, 'allow');

      const { fixes } = planRevoke(grants.filter(({ source }) => source.path === path));
      assert.deepEqual(JSON.parse(fixes[0].text), approving({}));
    });
  }
});
