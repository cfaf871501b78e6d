import { allowMcp } from '../app/mcp-allow.ts';
import { checkMcp } from '../app/mcp-check.ts';
import { ALLOWLIST_PATHS } from '../core/agents/grantwatch/profile.ts';
import { shorten } from '../core/base/paths.ts';
import { CHECKS, installCommitHook } from '../gate/install/commit-hook.ts';
import { installLauncher } from '../gate/install/launcher.ts';
import { thisMachine, toCorePath } from '../workspace/machine.ts';
import { type Project, openProject } from '../workspace/project.ts';
import { type Command, type Input, TEXT_OR_JSON } from './command.ts';
import { programFolder } from './program-folder.ts';
import { FORMAT, printReport } from './report.ts';
import { printResult } from './result.ts';

const here = ({ withOwnFiles }: { withOwnFiles: boolean }): Project =>
  openProject(toCorePath('.'), thisMachine(), withOwnFiles);

export const mcpCommands: Command[] = [
  {
    name: 'mcp check',
    summary: "Hold the project's MCP configs against the allowlist",
    flags: { staged: { help: 'Judge what is staged, not what is on disk' }, ...FORMAT },
    async run(input: Input): Promise<number> {
      const project = here({ withOwnFiles: false });
      const { audit, passes } = await checkMcp(project, { staged: input.has('staged') });
      printReport(audit, input, { all: true, whenClean: 'Every MCP server is on the allowlist' });
      return passes ? 0 : 1;
    },
  },
  {
    name: 'mcp allow',
    operands: 'NAME',
    summary: 'Put a configured MCP server on the allowlist',
    flags: TEXT_OR_JSON,
    run(input: Input): number {
      const [name = ''] = input.operands;
      const listed = allowMcp(here({ withOwnFiles: true }), name);
      if (listed.length === 0) {
        return printResult(input, { listed }, [`${name} is already listed.`]);
      }
      return printResult(input, { listed }, [
        ...listed.map((text) => `Listed ${text}`),
        `Commit ${ALLOWLIST_PATHS[0]}: the gate goes by the committed copy.`,
      ]);
    },
  },
  {
    name: 'mcp install-hook',
    summary: 'Run mcp check --staged before each commit',
    flags: TEXT_OR_JSON,
    async run(input: Input): Promise<number> {
      const project = here({ withOwnFiles: false });
      const path = shorten(await installCommitHook(project, CHECKS.servers), project.context);
      await installLauncher(project.machine, programFolder());
      return printResult(input, { files: [path] }, [`${path} now checks the staged MCP configs.`]);
    },
  },
];
