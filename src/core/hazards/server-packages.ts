// Which packages a launcher fetches, and whether their versions are fixed.
import { wordList } from '../base/collections.ts';
import { type Server, commandLine } from '../model/server.ts';
import { firstOperand, hasFlag, splitArguments, valuesOfFlags } from '../shell/arguments.ts';
import { type Invocation, invocationsOf } from '../shell/invocations.ts';
import { valueFlagsOf } from '../shell/value-flags.ts';

export interface Package {
  ecosystem: 'npm' | 'python' | 'image';
  /** As written. */
  spec: string;
  name: string;
  version?: string;
  pinned: boolean;
}

interface Launcher {
  /** The program with its subcommands. */
  call: RegExp;
  ecosystem: Package['ecosystem'];
  /** Flags that name the package, in place of the first operand. */
  instead?: string[];
  /** Flags that name further packages. */
  also?: string[];
}

const LAUNCHERS: Launcher[] = [
  {
    call: /^(npx|bunx|pnpx|(pnpm|yarn) dlx|bun x|npm (exec|x))( |$)/,
    ecosystem: 'npm',
    instead: ['-p', '--package'],
  },
  {
    call: /^(uvx|uv tool run|pipx run)( |$)/,
    ecosystem: 'python',
    instead: ['--from', '--spec'],
    also: ['--with'],
  },
  { call: /^(docker|podman)( container)? run( |$)/, ecosystem: 'image' },
];

/** A path or a variable, which no registry is asked for. */
const LOCAL = /^(\.|\/|~|[A-Za-z]:[\\/]|file:|\$|%)/;
/** `name:tag@sha256:digest`. Captures the name and the tag. */
const IMAGE = /^(.*?)(?::([\w.-]+))?(?:@sha256:.*)?$/s;
const IMAGE_DIGEST = /@sha256:[\da-f]{64}$/;
/** The start of a git repository's or an archive's address. */
const ADDRESS = /^(git\+|github:|gitlab:|https?:|git:|git@)/;
/** `owner/repository`, which npm fetches from GitHub. */
const GITHUB_SHORTHAND = /^[\w-]+\/[\w.-]+(#|$)/;
const GIT_REF = /[#@][\w.-]+$/;
const FULL_COMMIT_HASH = /[#@][\da-f]{40}(#\S*)?$/;
/** `@scope/name@1.2.3` or `name>=1.2`. Captures the name, the operator and the version. */
const REQUIREMENT = /^(@?[^@=<>~!]+)(?:(@|==|[<>~!]=?)(.*))?$/s;
/** npm reads `1.2` as a range, while Python reads it as one version. */
const EXACT_VERSION = {
  npm: /^v?\d+\.\d+\.\d+([-+][\w.+-]+)?$/,
  python: /^v?\d+(\.\d+)*([\w.+-]*\d)?$/,
};

export const packagesOf = (server: Server): Package[] =>
  invocationsOf(commandLine(server)).list.flatMap(fetchedBy);

function fetchedBy({ program, operands, words }: Invocation): Package[] {
  const call = [program, ...operands.slice(0, 2)].join(' ');
  const launcher = LAUNCHERS.find((row) => row.call.test(call));
  if (!launcher) return [];

  const valueFlags = valueFlagsOf(program);
  const launch = launcher.call.exec(call)?.[0] ?? '';
  const subcommands = wordList(launch).length - 1;
  let packageAt = firstOperand(words, valueFlags);
  for (let skipped = 0; skipped < subcommands; skipped++) {
    packageAt = firstOperand(words, valueFlags, packageAt + 1);
  }

  // Flags after the package belong to the server.
  const options = splitArguments(words.slice(0, packageAt), valueFlags);
  if (hasFlag(options, '--no-install', '--no')) return [];

  const { ecosystem, instead = [], also = [] } = launcher;
  const named = valuesOfFlags(options, ...instead);
  const main = named.length > 0 ? named : words.slice(packageAt, packageAt + 1);
  return [...main, ...valuesOfFlags(options, ...also)]
    .filter((spec) => !LOCAL.test(spec))
    .map((spec) => readSpec(spec, ecosystem));
}

function readSpec(spec: string, ecosystem: Package['ecosystem']): Package {
  if (ecosystem === 'image') {
    const [, name = spec, version] = IMAGE.exec(spec) ?? [];
    return { ecosystem, spec, name, version, pinned: IMAGE_DIGEST.test(spec) };
  }

  if (ADDRESS.test(spec) || (ecosystem === 'npm' && GITHUB_SHORTHAND.test(spec))) {
    const name = spec.replace(GIT_REF, '');
    return { ecosystem, spec, name, pinned: FULL_COMMIT_HASH.test(spec) };
  }

  const [, name = spec, operator, version] = REQUIREMENT.exec(spec) ?? [];
  const asksForOne = operator === '@' || operator === '==';
  const pinned = asksForOne && EXACT_VERSION[ecosystem].test(version ?? '');
  return { ecosystem, spec, name, version, pinned };
}
