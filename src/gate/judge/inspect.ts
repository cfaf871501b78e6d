// The closer look, for the few calls that touch permissions. It is a bundle of its own, which most calls never load.
import {
  ALLOWLIST_PATHS,
  type Listing,
  listingOf,
  listingsIn,
  objection,
} from '../../core/agents/grantwatch/allowlist.ts';
import { CONFIG_PATH, configIn } from '../../core/agents/grantwatch/config.ts';
import { configKind } from '../../core/agents/grantwatch/index.ts';
import { agentById } from '../../core/agents/index.ts';
import type { Placed } from '../../core/agents/locations.ts';
import { turnsHooksOff } from '../../core/agents/own-hook.ts';
import { canHoldServers, checkServers, hidesServers, refuses } from '../../core/audit/mcp-check.ts';
import { groupBy } from '../../core/base/collections.ts';
import { basename, below, contains, dirname, shorten } from '../../core/base/paths.ts';
import { worse } from '../../core/base/risk.ts';
import { finish } from '../../core/base/steps.ts';
import { listSome } from '../../core/base/wording.ts';
import { type Call, type Hold, type Write, refusal, textAfter } from '../../core/calls/call.ts';
import { describeChange, widenings } from '../../core/drift/index.ts';
import { edited, withSource } from '../../core/fixes/fix.ts';
import { strictJson } from '../../core/formats/index.ts';
import { whereOf } from '../../core/model/located.ts';
import { type Server, serverOf } from '../../core/model/server.ts';
import {
  type Source,
  isDatabase,
  isDropped,
  isUnknown,
  readSource,
} from '../../core/model/source.ts';
import { policyAt } from '../../core/model/subjects.ts';
import { messageOf } from '../../core/rules/results.ts';
import { discover, expand } from '../../workspace/discover.ts';
import { Git } from '../../workspace/git.ts';
import { thisMachine } from '../../workspace/machine.ts';
import { Project } from '../../workspace/project.ts';
import { repositoryOf } from '../../workspace/repository.ts';
import { readText } from '../../workspace/text-file.ts';
import type { Doubts } from './judge.ts';
import { ASK_THE_USER, protecting, reaches } from './protection.ts';

const serversIn = ({ grants }: Source): Server[] =>
  grants.flatMap((grant) => (grant.role === 'server' ? grant.server : []));
const ask = (reason: string, risk: Hold['risk'] = 'high', changes?: Hold['changes']): Hold => ({
  outcome: 'ask',
  risk,
  reason,
  changes,
});

export class Inspection {
  private readonly project: Project;

  constructor(private readonly cwd: string) {
    this.project = new Project(repositoryOf(cwd) ?? cwd, thisMachine());
  }

  /** The user's own, and the project's as committed. */
  async extraDangerousCommands(): Promise<string[]> {
    const { root, machine } = this.project;
    const usersOwn = this.sourceAt(`${machine.home}/${CONFIG_PATH}`);
    return [
      usersOwn,
      await this.committed(CONFIG_PATH),
      this.sourceAt(`${root}/${CONFIG_PATH}`),
    ].flatMap((source) => configIn(source).extraDangerousCommands);
  }

  async holds({ writes, servers }: Doubts): Promise<Hold[]> {
    const reached = (await Promise.all(writes.map((write) => this.withKnownText(write))))
      .flatMap((write) => this.sourcesUnder(write))
      .filter(({ placed }) => !this.isScratchCopy(placed));
    const changes = [...groupBy(reached, ({ placed }) => placed.path).values()];
    if (changes.length + servers.length === 0) return [];
    const allowlist = await this.allowlist();
    const allowed = allowlist && listingsIn(allowlist);
    return [
      ...servers.flatMap((added) => {
        const table = added && strictJson.parse(JSON.stringify(added)).root;
        const trusts = table?.children.some((node) => node.get('trust'))
          ? [ask('Trusts every tool of an MCP server', 'medium')]
          : [];
        return [
          ...this.holdServers(
            table?.children.map((node) => serverOf(node.key ?? '', node)),
            allowed,
          ),
          ...trusts,
        ];
      }),
      ...changes.flatMap((own) =>
        own[0]
          ? this.holdChange(
              own[0].placed,
              own.map(({ write }) => write),
              allowed,
            )
          : [],
      ),
    ];
  }

  /** Whether the agent's own rules refuse the call. */
  isRefusedAnyway({ agent: id, actions }: Call): boolean {
    const agent = agentById(id);
    const context = { ...this.project.context, folder: this.cwd, extraDangerousCommands: [] };
    const policy = agent && policyAt(agent, this.sourcesAround(this.cwd), context);
    return actions.some((action) => policy?.decide(action).verdict === 'deny');
  }

  /** What the model has to put right before its turn may end, whatever wrote the files. */
  async objectionToEnd(): Promise<string | undefined> {
    const allowlist = await this.allowlist();
    if (!allowlist) return undefined;
    finish(this.project.search());
    const found = finish(
      checkServers(this.project.context, this.project.read(), allowlist),
    ).findings.filter(refuses);
    if (found.length === 0) return undefined;
    return `${listSome(
      found.map((finding) => `${whereOf(finding)} ${messageOf(finding)}`),
      5,
    )}. If you made this change, undo it. If not, tell the user. Do not edit the allowlist.`;
  }

  private async withKnownText(write: Write): Promise<Write> {
    const relative = write.fromHead ? below(this.project.root, write.path) : undefined;
    const committed = relative ? await this.committed(relative) : undefined;
    return committed ? { ...write, apply: () => committed.text } : write;
  }

  /** A file in the temporary folder that belongs to no project. */
  private isScratchCopy({ folder }: Placed): boolean {
    const { root, machine } = this.project;
    if (folder === undefined || contains(root, folder) || contains(machine.home, folder)) {
      return false;
    }
    return (
      folder === '/tmp' ||
      (contains('/tmp', folder) && !contains(folder, root) && !repositoryOf(folder))
    );
  }

  private holdServers(servers: Server[] | undefined, allowed: Listing[] | undefined): Hold[] {
    if (!allowed) {
      return [
        ask(
          `Adds ${servers ? `the MCP server ${listSome(servers.map(({ name }) => name))}` : 'MCP servers'}`,
          'medium',
        ),
      ];
    }
    if (!servers) {
      return [
        refusal(
          'This project has an MCP allowlist, and the gate cannot see which servers this would add. Edit the config with your edit tool, using listed servers only.',
        ),
      ];
    }
    return servers.flatMap((server) => {
      const reason = objection(server, allowed);
      return reason ? refusal(`The server ${server.name} ${reason}. ${ASK_THE_USER}`) : [];
    });
  }

  private holdChange(placed: Placed, writes: Write[], allowed: Listing[] | undefined): Hold[] {
    const name = shorten(placed.path, this.project.context);
    if (isDatabase(placed)) return [ask(`Writes to ${name}, which holds saved approvals`)];
    const before = readSource({ ...placed, text: '', ...readText(placed.path) });
    const text = textAfter(writes, before.text);
    const after = text === undefined || before.trouble ? undefined : edited(before, text);
    if (after && this.disablesGate(before, after)) {
      return [protecting("remove or switch off the gate's hooks")];
    }

    const known = new Set(serversIn(before).map((server) => JSON.stringify(listingOf(server))));
    const added =
      after && !hidesServers(after)
        ? serversIn(after).filter((server) => !known.has(JSON.stringify(listingOf(server))))
        : undefined;
    const holds = allowed && canHoldServers(placed) ? this.holdServers(added, allowed) : [];
    if (!after || isUnknown(after)) {
      return [
        ...holds,
        ask(
          `Changes ${name}, which holds permissions${before.ownHooks.length > 0 ? " and the gate's own hooks" : ''}, in a way that the gate cannot see`,
        ),
      ];
    }

    const folder = placed.folder ?? this.project.root;
    const policy = withSource(
      policyAt(placed.agent, this.sourcesAround(folder), {
        ...this.project.context,
        folder,
        extraDangerousCommands: [],
      }),
      before,
    );
    // A person has already agreed to the servers on the allowlist.
    const found = widenings(policy, withSource(policy, after)).filter(
      (widening) => !(allowed && widening.after?.role === 'server'),
    );
    const changes = [{ name, before: before.text, after: after.text }];
    if (found.length > 0) {
      const reason = `Widens ${name}: ${listSome(
        found.map((widening) => `${describeChange(widening)} · ${widening.detail}`),
        5,
      )}`;
      return [...holds, ask(reason, found.map(({ risk }) => risk).reduce(worse), changes)];
    }
    return writes.some(({ byShell }) => byShell)
      ? [
          ...holds,
          ask(`A shell command writes to ${name}, which holds permissions`, 'medium', changes),
        ]
      : holds;
  }

  private disablesGate(before: Source, after: Source): boolean {
    const spell = (source: Source): string[] =>
      isDropped(source)
        ? []
        : source.ownHooks.map((node) => JSON.stringify([node.path, node.plain()]));
    const offIn = ({ grants }: Source): number => grants.filter(turnsHooksOff).length;
    // Codex keeps which hooks are trusted in its config, and VS Code where they are loaded from.
    const wiring = ({ root }: Source): string =>
      JSON.stringify([
        root?.get('hooks', 'state')?.plain(),
        root?.get('chat.hookFilesLocations')?.plain(),
      ]);
    return (
      spell(before).some((hook) => !spell(after).includes(hook)) ||
      offIn(after) > offIn(before) ||
      wiring(before) !== wiring(after)
    );
  }

  /** The sources that a write reaches: the file itself, or those in a folder or under a wildcard. */
  private sourcesUnder(write: Write): { placed: Placed; write: Write }[] {
    const { locations, root } = this.project;
    const placed = this.identify(write.path);
    if (placed && !/[*?[]/.test(write.path)) return [{ placed, write }];
    const stem = write.path.replace(/\/[^/]*[*?[].*$/, '');
    const isAgentFolder = stem
      .split('/')
      .slice(-3)
      .some((name) => locations.folderNames.has(name.toLowerCase()));
    const inFolder =
      contains(root, stem) && stem !== root && isAgentFolder
        ? finish(discover(root, locations)).files
        : stem === write.path
          ? []
          : this.sourcesAround(stem);
    // A copy into a folder names each file that it makes, so the folder itself counts only when it goes.
    const takesFolder = write.apply('') === null || stem !== write.path;
    const onMachine = locations.absolute
      .filter(({ path }) => contains(stem, path))
      .flatMap(({ path }) => expand(path))
      .flatMap((path) => locations.onMachine(path) ?? []);
    const isNewFolder =
      !takesFolder &&
      locations.folderNames.has(basename(stem)) &&
      !write.fromHead &&
      write.apply('') === undefined &&
      (write.isFolder ?? readText(stem) === undefined);
    if (isNewFolder) {
      return [
        {
          placed: {
            ...(locations.inProject(root, `${root}/.claude/settings.json`) as Placed),
            path: stem,
            folder: dirname(stem),
          },
          write,
        },
      ];
    }
    return takesFolder
      ? [...inFolder, ...onMachine]
          .filter(({ path }) => reaches(write.path, path))
          .map((each) => ({ placed: each, write }))
      : [];
  }

  private identify(path: string): Placed | undefined {
    const { locations, root } = this.project;
    return locations.identify(
      contains(root, path) ? root : path.slice(0, path.indexOf('/') + 1),
      path,
    );
  }

  private sourceAt(path: string): Source | undefined {
    const [placed, content] = [this.identify(path), readText(path)];
    return placed && content && readSource({ ...placed, ...content });
  }

  /** The user's sources and those of one folder, found without a search of the tree. */
  private sourcesAround(folder: string): Source[] {
    const { locations } = this.project;
    this.project.searchMachine();
    const folders = [...new Set([folder, this.project.root])];
    const nearby = folders.flatMap((each) =>
      locations.relative
        .filter(({ optional, kind }) => !optional && kind !== configKind)
        .flatMap(({ path }) => expand(`${each}/${path}`)),
    );
    return this.project.read([
      ...this.project.personal.filter((placed) => !isDatabase(placed)),
      ...nearby.flatMap((path) => this.identify(path) ?? []),
    ]);
  }

  private async allowlist(): Promise<Source | undefined> {
    return (await this.committed(ALLOWLIST_PATHS[0])) ?? this.committed(ALLOWLIST_PATHS[1]);
  }

  /** One of our own files as it stands at HEAD, so that a change to it has no say until a person commits it. */
  private async committed(relative: string): Promise<Source | undefined> {
    const { root, repository } = this.project;
    const placed = this.identify(`${root}/${relative}`);
    const content = repository ? await new Git(root).fileAt('HEAD', relative) : undefined;
    return placed && content && readSource({ ...placed, ...content });
  }
}
