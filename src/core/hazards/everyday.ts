import { wordSet } from '../base/collections.ts';
import type { Invocation } from '../shell/invocations.ts';

const SAFE_PROGRAMS = wordSet(`
  ls dir cat head tail less more bat wc stat file du df tree find fd grep egrep fgrep rg ag diff
  cmp comm sort uniq cut tr nl tac rev paste column od xxd hexdump strings base64 md5sum
  sha256sum shasum jq yq awk sed basename dirname realpath readlink cd pushd popd pwd echo
  printf test [ true false : seq expr sleep date which whereis type command man whoami id uname
  hostname uptime free ps pgrep lsof netstat ss env printenv export tsc eslint prettier biome
  jest vitest mocha pytest unittest tox mypy pyright ruff flake8 pylint shellcheck rspec rubocop
  phpunit golangci-lint ctest get-childitem get-content get-location select-string write-host
  write-output`);

const SCRIPTS = 'test build lint check typecheck type-check';
/** They only read or check. */
const SAFE_SUBCOMMANDS = wordSet(`
  status log diff show blame grep reflog describe shortlog rev-parse rev-list ls-files ls-tree
  cat-file merge-base ls list ps images logs inspect info view get top why outdated version help
  validate plan vet clippy verify compile ${SCRIPTS}`);
/** A variant of such a script, as `lint:css` or `build-docs`. */
const SAFE_SCRIPT = new RegExp(`^(${SCRIPTS.replaceAll(' ', '|')})[:-].*$`);
/** With no further operand, git only lists these. */
const GIT_LISTS = wordSet('branch tag remote');
/** The verb comes after them, as in `npm run test`. */
const BEFORE_VERB = wordSet('run stash compose');
const HAS_SUBCOMMANDS = wordSet(
  'git npm pnpm yarn bun deno cargo go make just mvn mvnw gradle gradlew dotnet swift pip docker podman kubectl helm terraform tofu gh',
);

/** Whether a command only reads, builds or tests. The files that it names are judged apart. */
export function isEveryday({ program, operands, wraps, flags }: Invocation): boolean {
  if (wraps || program === '' || SAFE_PROGRAMS.has(program)) return true;
  if (!HAS_SUBCOMMANDS.has(program)) return false;

  if (program === 'git' && GIT_LISTS.has(operands.join(' '))) return !flags.has('-m');

  // The verb comes second in `gh pr list` too.
  const isNested = program === 'gh' || BEFORE_VERB.has(operands[0] ?? '');
  const verb = operands[isNested ? 1 : 0];
  // A bare `make` builds.
  if (verb === undefined) return program === 'make';
  return SAFE_SUBCOMMANDS.has(verb) || SAFE_SCRIPT.test(verb);
}
