// Commands that only print help or what they would do, whatever else their words say.
import { wordSet } from '../base/collections.ts';
import type { Invocation } from '../shell/invocations.ts';

/** A flag after their script or command belongs to that, and not to them. */
const PASSES_FLAGS_ON = wordSet('python node ruby perl php bash sh find eval ssh');
/** Elsewhere `-h` can mean a host, or to halt. */
const HAS_SHORT_HELP = /^(git|npm|docker|kubectl|helm|gh|cargo|terraform|gcloud|az|aws)$/;
const HAS_HELP_SUBCOMMAND = /^(git|npm|docker|kubectl|helm|gh|cargo|terraform|gcloud)$/;
const HAS_NO_DRY_RUN = /^(dd|tee|cat|cp|mv|curl|wget|chmod|sudo)$/;
const HELP_OR_VERSION = wordSet('--help --version -V');
/** `--dry-run` in its spellings, unless its value switches it off, or PowerShell's `-WhatIf`. */
const DRY_RUN_FLAG = /^(--dry-?run(=(?!false|none)\w+)?|-whatif|--what-if)$/i;

export function onlyPretends(invocation: Invocation): boolean {
  const { program, words, wraps } = invocation;
  if (words.length === 1 && HELP_OR_VERSION.has(words[0] ?? '')) return true;
  if (wraps || PASSES_FLAGS_ON.has(program)) return false;
  return asksForHelp(invocation) || isDryRun(invocation);
}

function asksForHelp({ program, words, flags, operands }: Invocation): boolean {
  if (flags.has('--help') || flags.has('-help')) return true;
  if (words.at(-1) === '-h' && HAS_SHORT_HELP.test(program)) return true;
  if (operands[0] === 'help' && HAS_HELP_SUBCOMMAND.test(program)) return true;
  return program === 'aws' && operands.at(-1) === 'help';
}

function isDryRun({ program, words, flags }: Invocation): boolean {
  // In `git commit -m --dry-run` the word is a value, and not among the flags.
  const isFlag = (word: string): boolean => flags.has(word.split('=')[0] ?? '');
  const asked = words.some(
    (word) => word.startsWith('-') && DRY_RUN_FLAG.test(word) && isFlag(word),
  );
  return asked && !HAS_NO_DRY_RUN.test(program);
}
