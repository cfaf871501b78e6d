// The launches in a GitHub workflow or a composite action, each with who can start it and what its
// token can do.
import { Node, type Span, valuesOf } from '../../formats/tree.ts';
import type { List } from '../../model/grant.ts';
import { type OfficialAction, REACH, type Venue } from '../../model/launch.ts';
import type { Variables } from '../../shell/expansion.ts';
import { agents } from '../index.ts';
import { jsonOrText, separated } from '../launch-options.ts';
import { launchesIn } from './commands.ts';
import { Draft } from './draft.ts';
import { Finder } from './finder.ts';
import { type Step, openTriggers } from './starters.ts';

/** `${{ … }}`. Captures what is inside. */
const EXPRESSION = /\$\{\{\s*((?:[^}]|\}(?!\}))*?)\s*\}\}/g;
const JOBS_TOKEN = /secrets\.GITHUB_TOKEN|github\.token/i;
/** Actions split their flags more leniently than a shell, in which a bare bracket is an error. */
const WORD = /(?:"(?:\\.|[^"\\])*"|'[^']*'|\S)+/gs;
const QUOTED = /"((?:\\.|[^"\\])*)"|'([^']*)'/gs;
const COMMENT_LINE = /^\s*#.*$/gm;

export const workflowLaunches = (workflow: Node, text: string): Draft[] =>
  (workflow.get('jobs')?.children ?? []).flatMap((job) => ofJob(job, workflow, text));

/** Its `runs` is read as a job that has no triggers and no permissions of its own. */
export function compositeLaunches(action: Node, text: string): Draft[] {
  const runs = action.get('runs');
  return runs ? ofJob(runs, action, text) : [];
}

function ofJob(job: Node, workflow: Node, text: string): Draft[] {
  return (job.get('steps')?.items ?? []).flatMap((node) => {
    const step = { workflow, job, node };
    return node.get('uses') ? ofAction(step, text) : ofCommands(step, text);
  });
}

const isComposite = ({ job, workflow }: Step): boolean => job.parent === workflow;

function venueOf({ job }: Step): Venue {
  if (!JSON.stringify(job.get('runs-on')?.plain() ?? '').includes('self-hosted')) return 'runner';
  return job.get('container') ? 'container' : 'host';
}

function variablesOf({ workflow, job, node }: Step): Variables {
  const variables = new Map<string, string>();
  for (const holder of [workflow, job, node]) {
    for (const [name, { value }] of holder.get('env')?.members ?? []) {
      variables.set(name, filledIn(String(value ?? ''), variables));
    }
  }
  return variables;
}

/** An expression that only the run can fill in becomes a shell variable named after it. */
function filledIn(text: string, variables: Variables): string {
  return text.replace(EXPRESSION, (_, inside: string) => {
    const known = inside.startsWith('env.')
      ? variables.get(inside.slice('env.'.length))
      : undefined;
    return known ?? `\${${inside.replace(/\W+/g, '_')}}`;
  });
}

function ofCommands(step: Step, text: string): Draft[] {
  const run = step.node.get('run');
  if (run?.string === undefined) return [];

  const variables = variablesOf(step);
  const script = filledIn(run.string, variables);
  const label = step.job.key ?? '';
  const drafts = launchesIn(
    { script, span: run.span, label, venue: venueOf(step), variables },
    text,
  );
  for (const draft of drafts) addReach(draft, step);
  return drafts;
}

function ofAction(step: Step, text: string): Draft[] {
  const uses = step.node.get('uses') as Node;
  const name = uses.string?.split('@')[0]?.toLowerCase() ?? '';
  return agents.flatMap((agent) => {
    const action = agent.launcher?.actions.find(({ names }) => names.includes(name));
    if (!action) return [];

    const draft = new Draft(agent, step.job.key ?? '', venueOf(step), uses.span);
    addInputs(draft, action, step, text);
    addReach(draft, step, action);
    return draft;
  });
}

function addInputs(draft: Draft, action: OfficialAction, step: Step, text: string): void {
  const variables = variablesOf(step);
  const inputs = step.node.get('with');
  const valueOf = ({ value }: Node): string => filledIn(String(value ?? ''), variables);

  draft.addVariables(variables, new Finder(text, step.node.span));
  for (const option of action.inputs) {
    const input = inputs?.get(option.names[0]);
    if (!input?.keySpan || valueOf(input).trim() === '') continue;
    draft.addValue(option, valueOf(input), input.keySpan, new Finder(text, input.span));
  }
  const flags = inputs?.get(action.flagsInput ?? '');
  if (flags) draft.addFlags(wordsIn(valueOf(flags)), new Finder(text, flags.span));
  for (const flag of action.always ?? []) draft.add(flag, new Node('scalar', draft.span, true));
}

/** A JSON list, or words with the quotes of a shell. */
function wordsIn(value: string): string[] {
  const list = jsonOrText(value);
  if (Array.isArray(list)) return list.filter((word) => typeof word === 'string');

  const unquoted = (_: string, double?: string, single?: string): string =>
    single ?? double?.replace(/\\(["\\])/g, '$1') ?? '';
  const words = value.replace(COMMENT_LINE, '').match(WORD) ?? [];
  return words.filter((word) => word !== '\\').map((word) => word.replace(QUOTED, unquoted));
}

function addReach(draft: Draft, step: Step, action?: OfficialAction): void {
  const add = ({ key }: List, value: string, span: Span): void =>
    draft.add(key, new Node('scalar', span, value));

  const opening = openingOf(step, action);
  for (const { event, node } of opening ? openTriggers(step) : []) {
    const named = node.key === event ? node.keySpan : undefined;
    if (opening) add(opening.row, event, opening.span ?? named ?? node.span);
  }

  const given = action?.token && step.node.get('with', action.token.input);
  const permissions = step.job.get('permissions') ?? step.workflow.get('permissions');
  if (action?.token && !given) {
    for (const scope of action.token.writes) add(REACH.writes, scope, draft.span);
  } else if (isComposite(step)) {
    add(REACH.unknownToken, "the calling job's", draft.span);
  } else if (given && !JOBS_TOKEN.test(given.string ?? '')) {
    add(REACH.unknownToken, "another account's", given.label);
  } else if (!permissions) {
    add(REACH.unknownToken, "the repository's default", draft.span);
  } else {
    for (const [scope, span] of writableIn(permissions)) add(REACH.writes, scope, span);
  }
}

/** Whom the step itself lets in beside those with write access, and by which input. */
function openingOf(step: Step, action?: OfficialAction): { row: List; span?: Span } | undefined {
  const row = step.job.get('environment') ? REACH.approved : REACH.anyone;
  if (!action?.admits) return { row };

  const admittingAll = (name = ''): Span | undefined => {
    const input = step.node.get('with', name);
    return valuesOf(input).flatMap(separated).includes('*') ? input?.label : undefined;
  };
  const users = admittingAll(action.admits.users);
  if (users) return { row, span: users };
  const bots = admittingAll(action.admits.bots);
  return bots && { row: REACH.bots, span: bots };
}

/** `id-token` and `copilot-requests` are how an agent logs in, and change nothing here. */
function writableIn(permissions: Node): [string, Span][] {
  if (permissions.value === 'write-all') return [['*', permissions.label]];
  return [...permissions.members]
    .filter(([scope, { value }]) => value === 'write' && !/^(id-token|copilot-)/.test(scope))
    .map(([scope, { label }]) => [scope, label]);
}
