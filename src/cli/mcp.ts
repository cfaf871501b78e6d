import {
  ALLOWLIST_PATHS,
  ALLOWLIST_VERSION,
  allowlistAmong,
  listingOf,
  listingsIn,
  objection,
} from '../core/agents/grantwatch/allowlist.ts';
import { checkServers, refuses } from '../core/audit/mcp-check.ts';
import { shorten } from '../core/base/paths.ts';
import { finish } from '../core/base/steps.ts';
import { didYouMean } from '../core/base/wording.ts';
import { edited } from '../core/fixes/fix.ts';
import { withAddition } from '../core/fixes/insertion.ts';
import type { Plain } from '../core/formats/tree.ts';
import { locate, whereOf } from '../core/model/located.ts';
import { type Source, inProject, readSource } from '../core/model/source.ts';
import { installCommitHook } from '../gate/install/commit-hook.ts';
import { installLauncher } from '../gate/install/launcher.ts';
import { UserError } from '../workspace/errors.ts';
import { thisMachine, toCorePath } from '../workspace/machine.ts';
import { type Project, openProject } from '../workspace/project.ts';
import { prepareWrite } from '../workspace/write-fix.ts';
import { type Command, type Input, TEXT_OR_JSON } from './command.ts';
import { stagedChange } from './diff.ts';
import { programFolder } from './program-folder.ts';
import { FORMAT, printReport } from './report.ts';
import { printResult } from './result.ts';

const here = (withPersonal: boolean): Project =>
  openProject(toCorePath('.'), thisMachine(), withPersonal);

export const mcpCommands: Command[] = [
  {
    name: 'mcp check',
    summary: "Hold the project's MCP configs against the allowlist",
    flags: { staged: { help: 'Judge what is staged, not what is on disk' }, ...FORMAT },
    async run(input: Input): Promise<number> {
      const project = here(false);
      const audit = finish(
        checkServers(
          project.context,
          input.has('staged') ? (await stagedChange(project)).sources : project.read(),
        ),
      );
      printReport(audit, input, { all: true, whenClean: 'Every MCP server is on the allowlist' });
      return audit.findings.some(refuses) ? 1 : 0;
    },
  },
  {
    name: 'mcp allow',
    operands: 'NAME',
    summary: 'Put a configured MCP server on the allowlist',
    flags: TEXT_OR_JSON,
    run(input: Input): number {
      const [name = ''] = input.operands;
      const project = here(true);
      const sources = project.read();
      const all = sources
        .flatMap(({ grants }) => grants.filter((grant) => grant.role === 'server'))
        .filter(({ server }) => server.words.length + server.urls.length > 0);
      const named = all.filter(({ owner }) => owner === name);
      const chosen = named.some(({ source }) => inProject(source))
        ? named.filter(({ source }) => inProject(source))
        : named;
      if (chosen.length === 0) {
        throw new UserError(
          `No MCP config has a server named ${name}.${didYouMean(
            name,
            all.map(({ server }) => server.name),
          )}`,
        );
      }

      const source = ownAllowlist(project, sources);
      let current = source.root
        ? source
        : edited(
            source,
            `${JSON.stringify({ version: ALLOWLIST_VERSION, servers: listingsIn(allowlistAmong(sources, project.root)) }, null, 2)}\n`,
          );
      const listed: string[] = [];
      for (const grant of chosen.filter(({ server }) => objection(server, listingsIn(current)))) {
        const secret = grant.source.secrets.find(({ server }) => server === name);
        if (secret) {
          throw new UserError(
            `${whereOf(locate({ source: grant.source, span: secret.span }, project.context))}: ${secret.place} is a literal credential. Refer to a variable in its place, then try again.`,
          );
        }
        if (!objection(grant.server, listingsIn(current))) continue;
        current = edited(
          source,
          withAddition(current, {
            keys: ['servers'],
            appends: true,
            value: JSON.parse(JSON.stringify(listingOf(grant.server))) as Plain,
          }),
        );
        listed.push(grant.text);
      }
      if (current.problems[0]) {
        throw new UserError(`${name} cannot be listed: ${current.problems[0].message}.`);
      }
      if (listed.length > 0) prepareWrite({ source, text: current.text })();
      const lines =
        listed.length > 0
          ? [
              ...listed.map((text) => `Listed ${text}`),
              `Commit ${ALLOWLIST_PATHS[0]}: the gate goes by the committed copy.`,
            ]
          : [`${name} is already listed.`];
      return printResult(input, { listed }, lines);
    },
  },
  {
    name: 'mcp install-hook',
    summary: 'Run mcp check --staged before each commit',
    flags: TEXT_OR_JSON,
    async run(input: Input): Promise<number> {
      const project = here(false);
      const path = shorten(await installCommitHook(project), project.context);
      await installLauncher(project.machine, programFolder());
      return printResult(input, { files: [path] }, [`${path} now checks the staged MCP configs.`]);
    },
  },
];

function ownAllowlist({ root, locations, context }: Project, sources: readonly Source[]): Source {
  const source = allowlistAmong(sources, root);
  const [problem] = source?.problems ?? [];
  if (source && problem) {
    throw new UserError(
      `${whereOf(locate({ source, span: problem.span }, context))}: ${problem.message}. Repair it first.`,
    );
  }
  const path = `${root}/${ALLOWLIST_PATHS[0]}`;
  const placed = locations.inProject(root, path);
  if (!placed) throw new UserError(`${root} is no place for an allowlist.`);
  return source?.path === path ? source : readSource({ ...placed, text: '' });
}
