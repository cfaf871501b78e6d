// Everyday grants that stay low although a harmful flag can follow. Nearly everyone has them, and
// a report that flags everything is read by no one. A rule that names the flag has its risk.
import type { Invocation } from '../shell/invocations.ts';

interface Exception {
  program: string;
  subcommand: string;
  /** The rule gives one of these. */
  anyFlag?: string[];
}

const EXCEPTIONS: readonly Exception[] = [
  { program: 'git', subcommand: 'commit' },
  { program: 'git', subcommand: 'checkout', anyFlag: ['-b'] },
  { program: 'git', subcommand: 'switch', anyFlag: ['-c', '--create'] },
];

/** Whether an allow that starts with this is rated by its own words alone. */
export function isExcepted({ program, operands, flags }: Invocation): boolean {
  return EXCEPTIONS.some(
    (row) =>
      row.program === program &&
      row.subcommand === operands[0] &&
      (row.anyFlag?.some((flag) => flags.has(flag)) ?? true),
  );
}
