import { wordList } from '../../base/collections.ts';
import { once } from '../../base/memo.ts';
import { basename, below, contains, resolve } from '../../base/paths.ts';
import { gitignoreTest } from '../../matching/glob.ts';
import { type Context, type Decide, type Decision, byGrant, byGuard } from '../../model/agent.ts';
import type { Grant } from '../../model/grant.ts';
import { limitsOf, liveRules, strongestSwitches, withoutReplaced } from '../merging.ts';
import { type GeminiRule, matchesTool, rank } from './ranking.ts';
import { MODE } from './settings.ts';
import { decideShell, decisionOf } from './shell.ts';
import { type Call, callOf } from './tools.ts';

const OFF_LIMITS =
  /(^|\/)(\.git|node_modules|\.env(\.(?!(example|sample|template|dist)(\/|$))[^/]*)?)(\/|$)/i;
const BUILD_FILE = new RegExp(
  `^(${wordList(String.raw`package(-lock)?\.json pnpm-lock\.yaml yarn\.lock bun\.lockb (GNUm|M|m)akefile CMakeLists\.txt (Docker|Container)file(\..*)?
  pyproject\.toml setup\.(py|cfg) go\.(mod|sum) Cargo\.(toml|lock) pom\.xml (build|settings)\.gradle(\.kts)? BUILD WORKSPACE \.(bazel|blaze)rc .+\.(bzl|bazel|bzlmod|mk|cmake)`).join(
    '|',
  )})$`,
);

/** A stronger source replaces these lists, and each whole MCP server. */
export function merge(all: readonly Grant<GeminiRule>[]): Grant<GeminiRule>[] {
  const holders = new Map(
    all.filter(({ role }) => role === 'server').map(({ owner, source }) => [owner, source]),
  );
  return withoutReplaced(all, (key) =>
    /^tools\.(allowed|core|confirmationRequired)$/.test(key),
  ).filter(({ owner, source }) => (holders.get(owner) ?? source) === source);
}

export function compile(all: readonly Grant<GeminiRule>[], context: Context): Decide {
  const grants = merge(all);
  const rules = liveRules(grants);
  const modeGrant = strongestSwitches(grants).get(MODE.key);
  const modeGrants = modeGrant ? [modeGrant] : [];
  const autoEdit = modeGrant?.value === 'auto_edit';
  const top = rank(
    grants,
    autoEdit ? 'autoEdit' : String(modeGrant?.value ?? 'default'),
    modeGrants,
    context,
  );
  const removals = rules.filter(({ rule }) => rule.type === 'removal');
  const folders = rules.flatMap((grant) =>
    grant.rule.type === 'folder' ? { grant, path: resolve(grant.rule.path, context) } : [],
  );
  const limits = ['tools.core', 'mcp.allowed', 'includeTools'].flatMap((key) =>
    limitsOf(grants, key),
  );
  const ignored = once(() =>
    gitignoreTest(
      ['.gitignore', '.geminiignore']
        .map((name) => context.file(`${context.folder}/${name}`) ?? '')
        .join('\n'),
      true,
    ),
  );

  const removedBy = (call: Call): Grant | undefined =>
    removals.find(
      ({ rule }) =>
        rule.type === 'removal' &&
        (matchesTool(rule, call) || (rule.server === undefined && rule.tool === call.bare)),
    ) ??
    limits.find(({ key, owner, members }) => {
      if (call.server === undefined) {
        return (
          key === 'tools.core' &&
          !members.some(
            (name) =>
              name === call.tool ||
              name.toLowerCase() === `${call.tool.replace(/run_|_command|_/g, '')}tool`,
          )
        );
      }
      return key === 'mcp.allowed'
        ? !members.includes(call.server)
        : key === 'includeTools' && owner === call.server && !members.includes(call.bare ?? '');
    });

  const decideFile = (kind: 'read' | 'edit', written: string, ruled: Decision): Decision => {
    const path = resolve(written, context);
    const opener = contains(context.folder, path)
      ? undefined
      : folders.find((folder) => contains(folder.path, path));
    const relative = below(opener?.path ?? context.folder, path);
    if (ruled.verdict === 'deny') return ruled;
    if (relative === undefined) {
      return byGuard('deny', 'file tools stay within the project and its included folders');
    }
    if (OFF_LIMITS.test(relative)) {
      return byGuard('deny', 'file tools never touch .git, node_modules or .env');
    }
    if (kind === 'read' && !opener && ignored().test(relative)) {
      return byGuard('deny', 'the path is in .gitignore or .geminiignore');
    }
    if (kind === 'edit' && BUILD_FILE.test(basename(path))) {
      return byGuard('ask', 'an edit of a build file always asks');
    }
    return opener ? { ...ruled, because: [...ruled.because, opener.grant] } : ruled;
  };

  return (action) => {
    const call = callOf(action);
    const remover = removedBy(call);
    if (remover) return byGrant('deny', remover);
    if (action.kind === 'shell') return decideShell(action.command, top, autoEdit, context);
    const ruled = decisionOf(top(call));
    if (action.kind === 'mcp') {
      const trust =
        ruled.verdict === 'ask'
          ? rules.find(({ key, owner }) => key === 'trust' && owner === action.server)
          : undefined;
      return trust ? byGrant('allow', trust) : ruled;
    }
    const decision =
      autoEdit && ruled.verdict === 'ask' && action.kind !== 'read'
        ? byGrant('allow', ...modeGrants)
        : ruled;
    return action.kind === 'fetch' ? decision : decideFile(action.kind, action.path, decision);
  };
}
