// The editor and the CLI have rules of their own, and neither reads the other's. An action is
// allowed if it runs unasked in either.
import { below, resolve } from '../../base/paths.ts';
import type { Action } from '../../model/action.ts';
import {
  type Context,
  type Decide,
  type Decision,
  byDefault,
  byGrant,
  depending,
} from '../../model/agent.ts';
import { type Grant, type Switch, type SwitchGrant, dangerOf } from '../../model/grant.ts';
import {
  type ClientRule,
  Rulebook,
  byEachCommand,
  disabledServer,
  strictestRule,
} from '../clients/rulebook.ts';
import { strongestSwitches, withoutReplaced } from '../merging.ts';
import { CLI_LISTS, DATABASE_LISTS } from './read.ts';
import { AUTO_REVIEW, CLI_MODE, RUN_MODE } from './switches.ts';

type CursorGrant = Grant<ClientRule>;

const DOCUMENTATION = "Cursor's documentation being right, since this has not been measured";
const ONLY_IN_CLI = 'where it runs, since only the CLI reads its deny rules';
const UNSEEN = "Cursor's sandbox, in which a command may run unasked, and a team's settings";
/** The editor asks before it changes these. */
const CONFIG_FILE = /(^|\/)(\.(cursor|vscode|git|claude)\/|\.cursorignore$)|\.code-workspace$/;

const isCliList = (key: string): boolean => key === CLI_LISTS.allow || key === CLI_LISTS.deny;

export function compile(grants: readonly CursorGrant[], context: Context): Decide {
  const switches = strongestSwitches(grants);
  const modeOf = ({ key }: Switch): SwitchGrant | undefined => switches.get(key);
  const cliRules = withoutReplaced(grants, isCliList).filter(({ key }) => isCliList(key));
  const inCli = decideBy(new Rulebook(cliRules, context), modeOf(CLI_MODE));
  const editorMode = modeOf(RUN_MODE);
  const inEditor = decideBy(new Rulebook(editorRules(grants, editorMode), context), editorMode);
  // These two hold in both.
  const ofServers = new Rulebook(
    grants.filter(({ owner }) => owner !== undefined),
    context,
  );

  function decide(action: Action): Decision {
    const refusal = disabledServer(grants, action) ?? ofServers.matching(action)[0];
    if (refusal) return byGrant('deny', refusal);

    const [cli, editor] = [inCli(action), inEditor(action)];
    if (cli.verdict === 'deny') {
      if (editor.verdict !== 'allow') return depending(cli, ONLY_IN_CLI);
      return depending({ ...editor, because: [...editor.because, ...cli.because] }, ONLY_IN_CLI);
    }
    const allowed = [editor, cli].find(({ verdict }) => verdict === 'allow');
    return allowed ?? byItsDefaults(action, context) ?? asked(action, cli.byModel ? cli : editor);
  }
  return (action) => depending(decide(action), DOCUMENTATION);
}

function editorRules(grants: readonly CursorGrant[], mode: SwitchGrant | undefined): CursorGrant[] {
  if (mode?.value === 'ask-every-time') return [];
  const present = new Set(grants.filter(({ role }) => role === 'marker').map(({ key }) => key));
  const replaced = DATABASE_LISTS.filter(({ replacedBy = '' }) => present.has(replacedBy));
  return grants.filter(
    ({ key, owner }) =>
      !isCliList(key) && owner === undefined && !replaced.some((list) => list.key === key),
  );
}

function decideBy(rules: Rulebook, mode: SwitchGrant | undefined): Decide {
  const runsEverything = mode !== undefined && dangerOf(mode)?.safetyOff === true;
  const byModel = mode?.value === AUTO_REVIEW;
  const decideOne: Decide = (action) => {
    const found = rules.matching(action);
    const rule = strictestRule(found);
    if (rule?.effect === 'allow') return byGrant('allow', ...found);
    if (rule) return byGrant(rule.effect, rule);
    if (runsEverything) return byGrant('allow', mode);
    return { ...byDefault('ask', 'no rule allows it'), byModel };
  };
  return (action) => byEachCommand(action, decideOne);
}

function byItsDefaults(action: Action, context: Context): Decision | undefined {
  if (action.kind !== 'read' && action.kind !== 'edit') return undefined;
  const path = below(context.folder, resolve(action.path, context));
  if (path === undefined) return undefined;
  if (action.kind === 'read') return byDefault('allow', 'the editor reads files in the workspace');
  if (CONFIG_FILE.test(path)) return undefined;
  return byDefault('allow', 'the editor changes files in the workspace');
}

function asked({ kind }: Action, decision: Decision): Decision {
  if (decision.byModel) return depending(decision, 'the model that answers in Auto-review');
  return kind === 'shell' ? depending(decision, UNSEEN) : decision;
}
