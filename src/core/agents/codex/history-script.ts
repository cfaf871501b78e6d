// In code mode, the model calls its tools from JavaScript. A call that was refused, or that never
// ended, is recorded nowhere but in that script.
import { parseJson } from '../../calls/json.ts';
import { type Action, shell } from '../../model/action.ts';
import { actionsOf, textIn } from '../transcript.ts';

/** A command that is one string literal, as in `exec_command({cmd: "npm test"})`. */
const COMMAND = /tools\.exec_command\(\s*\{\s*"?cmd"?\s*:\s*("(?:[^"\\]|\\.)*")\s*[,}]/g;
/** A patch that is one string literal. */
const PATCH = /tools\.apply_patch\(\s*("(?:[^"\\]|\\.)*")\s*\)/g;

const literalsIn = (script: string, form: RegExp): string[] =>
  [...script.matchAll(form)].map(([, literal = '']) => textIn(parseJson(literal)));

/** The actions of each call that the script spells out. */
export function callsInScript(script: string): Action[][] {
  const commands = literalsIn(script, COMMAND).filter((command) => command !== '');
  const patches = literalsIn(script, PATCH).map((input) => actionsOf('apply_patch', { input }));
  return [
    ...commands.map((command) => [shell(command)]),
    ...patches.filter((actions) => actions !== undefined),
  ];
}

export const hasOneCall = (script: string): boolean =>
  script.match(/\btools\.\w+\(/g)?.length === 1;
