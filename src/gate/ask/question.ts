import { createPatch } from 'diff';
import type { Payload } from '../../approval/harp.ts';
import type { GatedAgent } from '../../core/agents/own-hook.ts';
import { groupBy } from '../../core/base/collections.ts';
import { type Place, resolve, shorten } from '../../core/base/paths.ts';
import { type Call, type FileChange, type Hold, textAfter } from '../../core/calls/call.ts';
import { HIDDEN, hideSecrets, mask } from '../../core/secrets/mask.ts';
import { readText } from '../../workspace/text-file.ts';
import type { LogEntry } from '../log.ts';

/** What a person is shown. Its text holds no secret. */
export type Question = Omit<Payload, 'computer'>;

/** With no `answer`, nobody could be asked that way. `fault` says why there is no person's word. */
export interface Response {
  answer?: 'allow' | 'deny';
  by?: LogEntry['by'];
  fault?: string;
}

/** As in `core/agents`, which is too large to load for a name. A test keeps the two alike. */
const NAMES: Record<GatedAgent, string> = {
  claude: 'Claude Code',
  codex: 'Codex',
  gemini: 'Gemini CLI',
  vscode: 'VS Code Copilot',
  copilot: 'Copilot CLI',
};
/** A shell tool's fields that are in the command already, or change nothing of what runs. */
const UNSHOWN =
  /^(command|cmd|dir_path|directory|workdir|description|explanation|goal|timeout|timeout_ms|initial_wait)$/;
const DIFF_MS = 2000;

function diffOf(changes: readonly (FileChange | undefined)[]): string | undefined {
  const patches = changes.map(
    (change) =>
      change &&
      createPatch(change.name, change.before, change.after, undefined, undefined, {
        timeout: DIFF_MS,
      })
        ?.split('\n')
        .slice(2)
        .join('\n'),
  );
  return patches.length === 0 || patches.includes(undefined) ? undefined : patches.join('\n');
}

/** One for each file, and undefined where it cannot be seen. */
function changesBy({ writes }: Call, place: Place): (FileChange | undefined)[] {
  return [...groupBy(writes, ({ path }) => resolve(path, place))].map(([path, own]) => {
    const { text: before = '', trouble } = readText(path) ?? {};
    const after = textAfter(own, before);
    return after === undefined || trouble
      ? undefined
      : { name: shorten(path, place), before, after };
  });
}

function wholeText(call: Call, { changes = [] }: Hold, place: Place): string {
  const commands = call.actions.flatMap((action) =>
    action.kind === 'shell' ? action.command : [],
  );
  if (commands.length === 0) {
    return (
      diffOf(changesBy(call, place)) ??
      `${call.tool} ${typeof call.input === 'string' ? call.input : JSON.stringify(call.input, null, 2)}`
    );
  }
  const options = Object.entries(call.input as object)
    .filter(([name, value]) => !UNSHOWN.test(name) && value !== false)
    .map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  return [...commands, options.join('\n'), diffOf(changes)].filter(Boolean).join('\n\n');
}

export function questionOn(call: Call, hold: Hold, place: Place): Question {
  const whole = wholeText(call, hold, place);
  const text = hideSecrets(whole);
  const syntax = (of: string): number => of.replace(/[^\s;|&$`<>]/g, '').length;
  const warning =
    syntax(text) < syntax(whole)
      ? `. Take care: a part is masked as a secret (${HIDDEN}), but holds spaces or shell syntax and could be a command`
      : '';
  return {
    agent: NAMES[call.agent as GatedAgent],
    folder: place.folder,
    risk: hold.risk,
    reason: mask(hold.reason) + warning,
    text,
  };
}
