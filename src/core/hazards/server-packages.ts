// Which packages a launcher fetches, and whether their versions are fixed.
import { type Server, commandLine } from '../model/server.ts';
import { firstOperand, splitArguments, valuesOfFlags } from '../shell/arguments.ts';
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

const LAUNCHERS: {
  call: RegExp;
  ecosystem: Package['ecosystem'];
  instead?: string[];
  also?: string[];
}[] = [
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

const LOCAL = /^(\.|\/|~|[A-Za-z]:[\\/]|file:|\$|%)/;

export const packagesOf = (server: Server): Package[] =>
  invocationsOf(commandLine(server)).list.flatMap(fetchedBy);

function fetchedBy({ program, operands, words }: Invocation): Package[] {
  const call = [program, ...operands.slice(0, 2)].join(' ');
  const launcher = LAUNCHERS.find((row) => row.call.test(call));
  if (!launcher) return [];
  const valueFlags = valueFlagsOf(program);
  const subcommands = (launcher.call.exec(call)?.[0] ?? '').trim().split(' ').slice(1);
  const first = subcommands.reduce(
    (at) => firstOperand(words, valueFlags, at + 1),
    firstOperand(words, valueFlags),
  );
  const options = splitArguments(words.slice(0, first), valueFlags);
  if (options.flags.has('--no-install') || options.flags.has('--no')) return [];
  const named = valuesOfFlags(options, ...(launcher.instead ?? []));
  const specs = [
    ...(named.length > 0 ? named : words.slice(first, first + 1)),
    ...valuesOfFlags(options, ...(launcher.also ?? [])),
  ];
  return specs
    .filter((spec) => !LOCAL.test(spec))
    .map((spec) => describe(spec, launcher.ecosystem));
}

function describe(spec: string, ecosystem: Package['ecosystem']): Package {
  if (ecosystem === 'image') {
    const [, name = spec, version] = /^(.*?)(?::([\w.-]+))?(?:@sha256:.*)?$/s.exec(spec) ?? [];
    return { ecosystem, spec, name, version, pinned: /@sha256:[\da-f]{64}$/.test(spec) };
  }
  if (
    /^(git\+|github:|gitlab:|https?:|git:|git@)/.test(spec) ||
    (ecosystem === 'npm' && /^[\w-]+\/[\w.-]+(#|$)/.test(spec))
  ) {
    return {
      ecosystem,
      spec,
      name: spec.replace(/[#@][\w.-]+$/, ''),
      pinned: /[#@][\da-f]{40}(#\S*)?$/.test(spec),
    };
  }
  const [, name = spec, operator, version] =
    /^(@?[^@=<>~!]+)(?:(@|==|[<>~!]=?)(.*))?$/s.exec(spec) ?? [];
  const exact =
    ecosystem === 'npm' ? /^v?\d+\.\d+\.\d+([-+][\w.+-]+)?$/ : /^v?\d+(\.\d+)*([\w.+-]*\d)?$/;
  return {
    ecosystem,
    spec,
    name,
    version,
    pinned: (operator === '@' || operator === '==') && exact.test(version ?? ''),
  };
}
