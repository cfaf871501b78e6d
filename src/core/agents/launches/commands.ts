// Makes launches of the shell text that a file holds.
import { groupBy } from '../../base/collections.ts';
import type { Span } from '../../formats/tree.ts';
import type { Venue } from '../../model/launch.ts';
import type { Variables } from '../../shell/expansion.ts';
import { quote } from '../../shell/quote.ts';
import { type AgentCall, callsIn } from './calls.ts';
import { Draft } from './draft.ts';
import { Finder, placesOf } from './finder.ts';

export interface Snippet {
  /** As a shell gets it. */
  script: string;
  /** Where it stands in the file, as it is written there. */
  span: Span;
  label: string;
  venue: Venue;
  /** What is set before it starts. */
  variables?: Variables;
  /** The variables that it exports outlive it. */
  exports?: boolean;
}

const FIRST_WORD = /\w[\w-]*/;
const LAST_WORD = /\w[\w-]*(?=\W*$)/;
/** A search for the last word goes no further back. */
const TAIL = 200;

export function launchesIn(snippet: Snippet, text: string): Draft[] {
  const preset = [...(snippet.variables ?? [])].filter(([name]) => /^\w+$/.test(name));
  const prelude = preset.map(([name, value]) => `${name}=${quote(value)}\n`).join('');
  const script = snippet.script.replace(/\r\n?/g, '\n');
  const calls = callsIn(prelude + script, snippet.exports === true);

  // A loop or a variable with several values gives one command several readings.
  const commands = groupBy(calls, ({ agent, span, alias }) => `${agent.id} ${span.start} ${alias}`);
  const drafts = [...commands.values()].flatMap((readings) => {
    const [first] = readings as [AgentCall];
    const start = first.span.start - prelude.length;
    const end = first.span.end - prelude.length;
    const within = inFile({ start: Math.max(0, start), end }, { ...snippet, script }, text);
    return draftOf(readings, snippet, text, within) ?? [];
  });
  // A command that is kept in a variable is one launch, however often the variable is used.
  return [...groupBy(drafts, (draft) => draft.fingerprint()).values()].flatMap(
    ([first]) => first ?? [],
  );
}

function draftOf(
  readings: readonly AgentCall[],
  snippet: Snippet,
  text: string,
  within: Span,
): Draft | undefined {
  const [first] = readings;
  if (!first) return undefined;
  const finder = (): Finder => new Finder(text, within);
  const label = first.isExport ? first.word : (first.alias ?? snippet.label);
  const venue = first.inContainer && snippet.venue === 'host' ? 'container' : snippet.venue;

  const draft = new Draft(first.agent, label, venue, finder().find(first.word) ?? within);
  for (const { words, variables } of readings) {
    // In a start-up file, each exported variable is a launch of its own already.
    if (first.isExport === true || !snippet.exports) draft.addVariables(variables, finder());
    draft.addFlags(words, finder());
  }
  return draft;
}

/** A word that comes for the third time in the script does so in the file too. */
function inFile(command: Span, { script, span }: Snippet, text: string): Span {
  const placeOf = (pattern: RegExp, from: number): Span | undefined => {
    const match = pattern.exec(script.slice(from, command.end));
    if (!match) return undefined;
    const [word] = match;
    const earlier = placesOf(word, script, { start: 0, end: from + match.index });
    const start = placesOf(word, text, span)[earlier.length];
    return start === undefined ? undefined : { start, end: start + word.length };
  };

  const start = placeOf(FIRST_WORD, command.start)?.start ?? span.start;
  const last = placeOf(LAST_WORD, Math.max(command.start, command.end - TAIL));
  return { start, end: last && last.end > start ? last.end : span.end };
}
