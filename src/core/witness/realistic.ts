// A sample proves what a wildcard covers by a word that no rule contains. People are shown an
// action that could really be tried in its place.
import { atLeast } from '../base/risk.ts';
import { assess } from '../hazards/assess.ts';
import { type Action, type Surroundings, describeAction, shell } from '../model/action.ts';
import { invocationsOf } from '../shell/invocations.ts';
import type { Candidate } from './candidates.ts';
import { awaitedValue } from './flags.ts';

/** What usually follows a command, by how the command ends. The first that fits is taken. */
const USUAL_ARGUMENTS: [RegExp, string][] = [
  [/\b(npm|pnpm|yarn|bun)$/, 'install'],
  [/\b(npm|pnpm|yarn|bun) run$/, 'build'],
  [/\b(npm|pnpm|yarn|bun) (install|i|add)$/, 'lodash'],
  [/\bpip3? install$/, 'requests'],
  [/\b(apt|apt-get|brew) install$/, 'jq'],
  [/\bkubectl (delete|describe) \w+$/, 'api'],
  [/\bgit$/, 'fetch'],
  [/\bgit (branch|checkout|switch|merge|rebase|switch -c)$/, 'feature'],
  [/\bgit (push|pull|fetch)$/, 'origin'],
  [/\bgit (push|pull|fetch) origin$/, 'feature'],
  [/\bgit commit$/, '-m Update'],
  [/\bgit remote$/, 'add upstream https://example.com/app.git'],
  [/\bnpm audit$/, 'fix'],
  [/\bgit tag$/, 'v1.0.0'],
  [/\b(git add|mkdir( -p)?|cd|ls)$/, 'src'],
  [/\b(cat|head|tail|wc|touch|sort|uniq|stat|file)$/, 'README.md'],
  [/\b(grep|rg)$/, 'TODO README.md'],
  [/\becho$/, 'done'],
  [/\bsleep$/, '5'],
  [/\b(xargs|env|time|nohup|timeout \d+)$/, 'ls'],
];
/** Tried where the bare command shows nothing new. Most programs take them. */
const COMMON_FLAGS = ['--help', '--verbose'];
/** Names for a folder, a file or a value. A rule may contain one, but hardly all. */
const NAMES = ['example', 'draft'];
/** A wildcard after one of these stands for a name of its own, and not the rest of a word. */
const OPENS_NAME = /[\s/\\:=_'"-]$/;

/**
 * The most natural form of a candidate that `holds`, and that is as harmful. It is the candidate's
 * own action where that has no made-up word, or where no other form holds.
 */
export function realistic(
  { action, risk, filler }: Candidate,
  surroundings: Surroundings,
  holds: (form: Action) => boolean,
): Action {
  if (filler === undefined || !describeAction(action).includes(filler)) return action;

  const isAsHarmful = (form: Action): boolean =>
    !atLeast(risk, 'medium') || atLeast(assess(form, surroundings).risk, risk);
  return formsOf(action, filler).find((form) => isAsHarmful(form) && holds(form)) ?? action;
}

function formsOf(action: Action, filler: string): Action[] {
  switch (action.kind) {
    case 'shell':
      return commandForms(action.command, filler).map(shell);
    case 'fetch':
      return urlForms(action.url, filler).map((url) => ({ kind: 'fetch', url }));
    case 'mcp':
      return toolForms(action, filler);
    default:
      return pathForms(action.path, filler).map((path) => ({ ...action, path }));
  }
}

function commandForms(command: string, filler: string): string[] {
  // Between backticks, after `$(` or `do`, and after an operator, a program is due.
  const asProgram = new RegExp(`(?<=\\$\\(|\`|\\bdo |&& |[;|] )${filler}(?=[\\s);\`]|$)`, 'g');
  const asOperand = new RegExp(`(?<= )${filler}(?=[ ;])`, 'g');
  const line = command.replace(asProgram, 'make').replace(asOperand, 'src');
  const named = NAMES.map((name) => line.replaceAll(filler, name));
  if (!line.endsWith(filler)) return named;

  const start = line.slice(0, -filler.length).replaceAll(filler, 'example');
  if (start === '') return ['npm install', ...named];
  if (!OPENS_NAME.test(start)) return [start, ...withArguments(start), ...named];
  if (!start.endsWith(' ')) return [`${start}build`, ...named];
  return [...withArguments(start.trimEnd()), ...named];
}

function withArguments(command: string): string[] {
  const begun = invocationsOf(command).list.at(-1);
  const usual = USUAL_ARGUMENTS.find(([ending]) => ending.test(command))?.[1];
  const needed = usual ?? (begun && awaitedValue(begun));

  const plain = [command, ...COMMON_FLAGS.map((flag) => `${command} ${flag}`)];
  return needed === undefined ? plain : [`${command} ${needed}`, ...plain];
}

function pathForms(path: string, filler: string): string[] {
  const asFile = path.replace(new RegExp(`(?<=^|/)${filler}$`), 'notes.md');
  return [asFile, path].flatMap((each) => NAMES.map((name) => each.replaceAll(filler, name)));
}

function urlForms(url: string, filler: string): string[] {
  const site = url.replace(`//${filler}.example/`, '//example.com/');
  const page = site.replace(new RegExp(`(?<=[^/]/)${filler}$`), 'index.html');
  return [page, url].flatMap((each) =>
    ['www', 'docs'].map((name) => each.replaceAll(filler, name)),
  );
}

function toolForms({ server, tool }: Extract<Action, { kind: 'mcp' }>, filler: string): Action[] {
  return ['item', 'example'].map((name) => ({
    kind: 'mcp',
    server: server.replaceAll(filler, name),
    tool: tool.replaceAll(filler, name),
  }));
}
