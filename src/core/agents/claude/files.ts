import { wordSet } from '../../base/collections.ts';
import { basename, contains } from '../../base/paths.ts';
import { type Decision, byDefault, byGrant, byGuard } from '../../model/agent.ts';
import {
  type Session,
  acceptsEdits,
  askedInPlan,
  byMode,
  bypassed,
  ruled,
  switchedOn,
} from './session.ts';

/** A folder of settings or hooks. Of `.claude`, the worktrees and agents' memory are left out. */
const PROTECTED_FOLDER =
  /\/(\.git|\.claude(?!\/(worktrees|agent-memory)\/)|\.vscode|\.idea|\.husky|\.lefthook|\.cargo|\.devcontainer|\.yarn|\.mvn|\.config\/git)\//i;
const PROTECTED_FILES = wordSet(`
    .mcp.json .claude.json .gitconfig .gitmodules .bashrc .bash_profile .bash_login
    .bash_aliases .bash_logout .zshrc .zprofile .zshenv .zlogin .zlogout .profile .envrc .npmrc
    .yarnrc .yarnrc.yml .pnp.cjs .pnp.loader.mjs .pnpmfile.cjs .pnpmfile.mjs bunfig.toml
    .bunfig.toml .bazelrc .bazelversion .bazeliskrc .pre-commit-config.yaml lefthook.yml
    lefthook.yaml lefthook.toml .lefthook.yml .lefthook.yaml gradle-wrapper.properties
    maven-wrapper.properties .devcontainer.json .ripgreprc pyrightconfig.json`);

export const protectedPath = (path: string): Decision | undefined =>
  PROTECTED_FOLDER.test(`${path}/`) || PROTECTED_FILES.has(basename(path).toLowerCase())
    ? byGuard('ask', 'a protected path, which no allow rule opens')
    : undefined;

export function decideRead(session: Session, path: string): Decision {
  const { rules } = session;
  return (
    ruled('deny', [...rules.forTool('deny', 'Read'), ...rules.forPath('deny', 'Read', path)]) ??
    blockedOutside(session, 'Reads', path) ??
    ruled('ask', [...rules.forTool('ask', 'Read'), ...rules.forPath('ask', 'Read', path)]) ??
    readable(session, path, protectedPath(path) ? ['Read'] : ['Read', 'Edit']) ??
    ruled('allow', rules.forTool('allow', 'Read')) ??
    bypassed(session) ??
    (session.classifies ? byMode(session, 'allow') : undefined) ??
    byDefault('ask', 'reading outside the working folders asks')
  );
}

/** What lets a path be read, by the Read tool or a command. No Edit rule opens it to a command. */
export function readable(
  { rules }: Session,
  path: string,
  tools: readonly ('Read' | 'Edit')[],
): Decision | undefined {
  const working = rules.working(path);
  if (working?.length === 0) return byDefault('allow', 'reading in the project is allowed');
  return ruled('allow', [
    ...(working ?? []),
    ...tools.flatMap((tool) => rules.forPath('allow', tool, path)),
  ]);
}

export function decideEdit(session: Session, path: string): Decision {
  const { rules } = session;
  return (
    ruled('deny', [
      ...rules.forTool('deny', 'Edit'),
      ...rules.forTool('deny', 'Read'),
      ...rules.forPath('deny', 'Edit', path),
      ...rules.forPath('deny', 'Read', path),
    ]) ??
    blockedOutside(session, 'Writes', path) ??
    ruled('ask', [...rules.forTool('ask', 'Edit'), ...rules.forPath('ask', 'Edit', path)]) ??
    bypassed(session) ??
    protectedPath(path) ??
    askedInPlan(session) ??
    ruled('allow', rules.forTool('allow', 'Edit')) ??
    writable(session, path) ??
    agentMemory(session, path) ??
    byDefault('ask', 'an edit asks unless a rule allows it')
  );
}

const agentMemory = ({ context }: Session, path: string): Decision | undefined =>
  contains(`${context.folder}/.claude/agent-memory`, path)
    ? byDefault('allow', 'the memory of a subagent')
    : undefined;

/** What lets a path be written, by the Edit tool and by a redirect alike. */
export function writable(session: Session, path: string): Decision | undefined {
  const byRule = ruled('allow', session.rules.forPath('allow', 'Edit', path));
  if (byRule) return byRule;
  if (!acceptsEdits(session)) return undefined;

  const working = session.rules.working(path);
  return working && { ...byMode(session, 'allow'), because: [...working, ...session.modeGrants] };
}

function blockedOutside(
  session: Session,
  what: 'Reads' | 'Writes',
  path: string,
): Decision | undefined {
  const block = switchedOn(session, `permissions.block${what}OutsideWorkingDirectories`);
  return block && !session.rules.working(path) ? byGrant('deny', block) : undefined;
}
