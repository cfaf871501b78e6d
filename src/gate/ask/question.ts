import { createPatch } from 'diff';
import type { Payload } from '../../approval/harp.ts';
import { groupBy } from '../../core/base/collections.ts';
import { type Place, resolve, shorten } from '../../core/base/paths.ts';
import { type Call, type FileChange, type Hold, textAfter } from '../../core/calls/call.ts';
import { isPlainShellField } from '../../core/calls/tools.ts';
import { HIDDEN, hideSecrets, mask } from '../../core/secrets/mask.ts';
import { readText } from '../../workspace/text-file.ts';
import type { LogEntry } from '../log.ts';

/** What a person is shown. Its text holds no secret. */
export type Question = Omit<Payload, 'computer'>;

/** With no `answer`, nobody could be asked that way. `fault` says why there is no person's word. */
export interface Response {
  answer?: 'allow' | 'deny';
  by?: LogEntry['by'];
  /** The key id of the phone that answered. */
  phone?: string;
  fault?: string;
  /** The agent no longer waits. */
  isCancelled?: boolean;
}

/** How a person can stop the gate from asking about a call. */
export interface Trust {
  command: string;
  /** A sentence that names it, with a space before it. */
  advice: string;
}

const DIFF_MS = 2000;
const SHELL_SYNTAX = /[\s;|&$`<>]/g;
const MASK_WARNING = `. Take care: a part is masked as a secret (${HIDDEN}), but holds spaces or shell syntax and could be a command`;

export function questionOn(call: Call, hold: Hold, place: Place, trust?: Trust): Question {
  const whole = wholeText(call, hold, place);
  const text = hideSecrets(whole);
  const warning = syntaxIn(text) < syntaxIn(whole) ? MASK_WARNING : '';
  const { lead, items } = hold.outline ?? { lead: hold.reason, items: [] };
  return {
    agent: call.agent.name,
    folder: place.folder,
    risk: hold.risk,
    reason: mask(trust ? `${hold.reason}.${trust.advice}` : hold.reason) + warning,
    outline: { lead: mask(lead) + warning, items: items.map(mask) },
    trust: trust && mask(trust.command),
    text,
  };
}

const syntaxIn = (text: string): number => text.match(SHELL_SYNTAX)?.length ?? 0;

function wholeText(call: Call, { changes = [] }: Hold, place: Place): string {
  const commands = call.actions.flatMap((action) =>
    action.kind === 'shell' ? action.command : [],
  );
  if (commands.length === 0) return diffOf(changesBy(call, place)) ?? rawText(call);

  const options = Object.entries(call.input as object)
    .filter(([name, value]) => !isPlainShellField(name) && value !== false)
    .map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  return [...commands, options.join('\n'), diffOf(changes)].filter(Boolean).join('\n\n');
}

function rawText({ tool, input }: Call): string {
  const shown = typeof input === 'string' ? input : JSON.stringify(input, null, 2);
  return `${tool} ${shown}`;
}

/** One for each file, and undefined where it cannot be seen. */
function changesBy({ writes }: Call, place: Place): (FileChange | undefined)[] {
  const byFile = groupBy(writes, ({ path }) => resolve(path, place));
  return [...byFile].map(([path, own]) => {
    const { text: before = '', trouble } = readText(path) ?? {};
    const after = textAfter(own, before);
    if (after === undefined || trouble) return undefined;
    return { name: shorten(path, place), before, after };
  });
}

/** Undefined unless every change can be shown. */
function diffOf(changes: readonly (FileChange | undefined)[]): string | undefined {
  const patches = changes.map((change) => change && patchOf(change));
  return patches.length === 0 || patches.includes(undefined) ? undefined : patches.join('\n');
}

function patchOf({ name, before, after }: FileChange): string | undefined {
  const patch = createPatch(name, before, after, undefined, undefined, { timeout: DIFF_MS });
  // Its first two lines only repeat the name.
  return patch?.split('\n').slice(2).join('\n');
}
