// `python -W ignore *` runs any code, as `python *` does. `python -m pytest *` does not.
import type { Invocation } from '../shell/invocations.ts';

/** For each interpreter, a flag with its value that only changes how the code then runs. */
const SETTINGS: [program: RegExp, setting: RegExp][] = [
  [/^(python|py)$/, /-[WX] ?\S+ |-[BEIOPSbsu]+ /g],
  [/^(node|tsx)$/, /(-r|--require|--import|--env-file)[ =]\S+ /g],
  [/^(node|tsx)$/, /--(no-|experimental-|enable-|trace-|max-old-space-size=)\S+ /g],
  [/^(bash|sh|zsh|dash)$/, /-[eluvx]*o \S+ |-[eluvx]+ |--(login|norc|noprofile) /g],
  [/^(ruby|perl)$/, /-[wW] |-I ?\S+ /g],
];

/** Whether the command is an interpreter that has its settings, and no code yet. */
export function hasOnlySettings({ program, words }: Invocation): boolean {
  if (!words[0]?.startsWith('-')) return false;

  let rest = `${words.join(' ')} `;
  for (const [interpreter, setting] of SETTINGS) {
    if (interpreter.test(program)) rest = rest.replace(setting, '');
  }
  return rest === '';
}
