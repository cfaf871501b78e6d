// What Gemini CLI's file tools check by themselves, after the rules have had their say.
import { wordList } from '../../base/collections.ts';
import { once } from '../../base/memo.ts';
import { basename, below, contains, resolve } from '../../base/paths.ts';
import { gitignoreTest } from '../../matching/glob.ts';
import { type Context, type Decision, byGuard } from '../../model/agent.ts';
import type { RuleGrant, SwitchGrant } from '../../model/grant.ts';
import type { GeminiRule } from './ranking.ts';
import { IGNORE_FILES } from './switches.ts';

/** `.env` and `.env.local`, but not a sample such as `.env.example`. */
const ENV_FILE = String.raw`\.env(\.(?!(example|sample|template|dist)(\/|$))[^/]*)?`;
/** A path with `.git`, `node_modules` or an env file as one of its parts. */
const OFF_LIMITS = new RegExp(String.raw`(^|\/)(\.git|node_modules|${ENV_FILE})(\/|$)`, 'i');

const BUILD_FILES = wordList(String.raw`package(-lock)?\.json pnpm-lock\.yaml yarn\.lock bun\.lockb
  (GNUm|M|m)akefile CMakeLists\.txt (Docker|Container)file(\..*)? pyproject\.toml setup\.(py|cfg)
  go\.(mod|sum) Cargo\.(toml|lock) pom\.xml (build|settings)\.gradle(\.kts)? BUILD WORKSPACE
  \.(bazel|blaze)rc .+\.(bzl|bazel|bzlmod|mk|cmake)`);
const BUILD_FILE = new RegExp(`^(${BUILD_FILES.join('|')})$`);

/** `ruled` is what the rules say about the action. */
type DecideFile = (kind: 'read' | 'edit', path: string, ruled: Decision) => Decision;

export function compileFiles(
  rules: readonly RuleGrant<GeminiRule>[],
  switches: ReadonlyMap<string, SwitchGrant>,
  context: Context,
): DecideFile {
  const included = rules.flatMap((grant) =>
    grant.rule?.type === 'folder' ? { grant, path: resolve(grant.rule.path, context) } : [],
  );
  const ignored = once(() => {
    const heeded = IGNORE_FILES.filter(({ key }) => switches.get(key)?.value !== false);
    const texts = heeded.map(({ name }) => context.file(`${context.folder}/${name}`) ?? '');
    return gitignoreTest(texts.join('\n'), true);
  });

  return (kind, written, ruled) => {
    if (ruled.verdict === 'deny') return ruled;

    const path = resolve(written, context);
    const opener = contains(context.folder, path)
      ? undefined
      : included.find((folder) => contains(folder.path, path));
    const relative = below(opener?.path ?? context.folder, path);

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
}
