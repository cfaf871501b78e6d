import { execFile } from 'node:child_process';
import { type GatedAgent, turnsHooksOff } from '../../core/agents/own-hook.ts';
import { contains, dirname, shorten } from '../../core/base/paths.ts';
import { jsonc } from '../../core/formats/index.ts';
import type { Node } from '../../core/formats/tree.ts';
import { locate, whereOf } from '../../core/model/located.ts';
import { type Source, inProject } from '../../core/model/source.ts';
import { mask } from '../../core/secrets/mask.ts';
import type { Project } from '../../workspace/project.ts';
import { readText } from '../../workspace/text-file.ts';
import { SELF_TEST } from '../hook.ts';
import { hasLauncher } from './launcher.ts';
import { PLACEMENTS } from './placements.ts';

export interface HookState {
  agent: GatedAgent;
  path: string;
  /** What would stop it. With none, it is live. */
  obstacles: string[];
}

type Installed = HookState & { hook: Node };

const TEST_COMMAND = 'grantwatch gate mode off';

/** The installed hooks that apply in the project, and what can be seen to stop them without running anything. */
export function installedHooks(project: Project, all: readonly Source[]): Installed[] {
  const { root, context, machine } = project;
  const sources = all.filter(
    (source) => !source.optional && (!inProject(source) || source.folder === root),
  );
  return sources.flatMap((source) => {
    const [group] = source.ownHooks.filter(({ parent }) =>
      /^(PreToolUse|BeforeTool)$/i.test(parent?.key ?? ''),
    );
    const agents =
      PLACEMENTS.find((placement) => placement.agents[0] === source.agent.id)?.agents ?? [];
    return group
      ? agents.map((agent): Installed => {
          const own = sources.filter((other) => other.agent.id === agent);
          const off = own.flatMap(({ grants }) => grants).filter(turnsHooksOff);
          const obstacles = [
            ...(hasLauncher(machine)
              ? []
              : ['the program is missing: run grantwatch gate install']),
            ...source.problems
              .slice(0, 1)
              .map(
                ({ span, message }) => `${whereOf(locate({ source, span }, context))}: ${message}`,
              ),
            ...off.map(
              (grant) =>
                `hooks are switched off by ${grant.text} at ${whereOf(locate(grant, context))}`,
            ),
            ...(group.get('hooks')?.items[0]?.children ?? [])
              .filter(
                ({ key, value }) => key === 'if' || (key?.startsWith('async') && value === true),
              )
              .map(({ key }) => `its "${key}" keeps it from judging every call`),
            ...(own.some((other) =>
              other.root
                ?.get('chat.hookFilesLocations')
                ?.children.some(
                  ({ key = '', value }) =>
                    value === false && source.path.includes(key.replace(/^~/, '')),
                ),
            )
              ? ['chat.hookFilesLocations leaves its file out']
              : []),
            ...untrusted(agent, source, group, own, project),
          ];
          return {
            agent,
            path: shorten(source.path, context),
            hook: group.get('hooks')?.items[0] ?? group,
            obstacles,
          };
        })
      : [];
  });
}

function untrusted(
  agent: GatedAgent,
  source: Source,
  group: Node,
  sources: readonly Source[],
  { root, machine }: Project,
): string[] {
  if (agent === 'codex') {
    const state = sources
      .filter((each) => !inProject(each))
      .map((each) =>
        each.root?.get(
          'hooks',
          'state',
          `${source.path}:pre_tool_use:${group.parent?.items.indexOf(group)}:0`,
        ),
      )
      .find(Boolean);
    const isReviewed =
      state?.get('trusted_hash') !== undefined && state.get('enabled')?.value !== false;
    const isTrusted =
      !inProject(source) ||
      sources.some(({ grants }) =>
        grants.some(({ key, folder }) => key === 'projects.trusted' && folder === root),
      );
    return [
      ...(isTrusted ? [] : ['Codex does not trust this project yet: start it here and say yes']),
      ...(isReviewed ? [] : ['Codex skips the hook until you trust it: run /hooks in Codex']),
    ];
  }
  if (
    agent !== 'gemini' ||
    sources.some(({ grants }) =>
      grants.some(
        (grant) => grant.key === 'security.folderTrust.enabled' && grant.node.value === false,
      ),
    )
  ) {
    return [];
  }
  const folders =
    jsonc.parse(readText(`${machine.home}/.gemini/trustedFolders.json`)?.text ?? '').root
      ?.children ?? [];
  const [nearest] = folders
    .filter(({ key = '', value }) =>
      contains(value === 'TRUST_PARENT' ? dirname(key) : key.replaceAll('\\', '/'), root),
    )
    .sort((a, b) => (b.key?.length ?? 0) - (a.key?.length ?? 0));
  const isTrusted = nearest !== undefined && nearest.value !== 'DO_NOT_TRUST';
  return isTrusted
    ? []
    : ['Gemini CLI runs no hook until you trust this folder: start it here and say yes'];
}

/** Sends each hook, by the command that stands in its file, a call that the gate must refuse. The command is known to be our own. */
export function provenHooks(project: Project, sources: readonly Source[]): Promise<HookState[]> {
  return Promise.all(
    installedHooks(project, sources).map(async ({ hook, ...state }) => {
      const failure = hasLauncher(project.machine)
        ? await test(state.agent, hook, project)
        : undefined;
      return failure === undefined
        ? state
        : {
            ...state,
            obstacles: [...state.obstacles, `it did not refuse a test call: ${mask(failure)}`],
          };
    }),
  );
}

function test(
  agent: GatedAgent,
  hook: Node,
  { root, machine }: Project,
): Promise<string | undefined> {
  const command =
    (
      (machine.platform === 'win32' ? hook.get('powershell') : undefined) ??
      hook.get('command') ??
      hook.get('bash')
    )?.string ?? '';
  const [program, flag] = command.includes('$LASTEXITCODE')
    ? ['powershell', '-Command']
    : ['sh', '-c'];
  const event =
    agent === 'copilot'
      ? { sessionId: SELF_TEST, cwd: root, toolName: 'bash', toolArgs: { command: TEST_COMMAND } }
      : {
          session_id: SELF_TEST,
          cwd: root,
          hook_event_name: 'PreToolUse',
          tool_name: 'Bash',
          tool_input: { command: TEST_COMMAND },
        };
  return new Promise((settle) => {
    const child = execFile(
      program,
      [flag, command],
      { cwd: root, timeout: 20_000 },
      (error, stdout, stderr) =>
        settle(
          !error && stdout.includes('"deny"')
            ? undefined
            : stderr.trim().split('\n')[0] || 'it gave no answer',
        ),
    );
    child.stdin?.on('error', () => undefined).end(JSON.stringify(event));
  });
}
