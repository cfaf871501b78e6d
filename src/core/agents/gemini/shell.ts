import { wordSet } from '../../base/collections.ts';
import { basename } from '../../base/paths.ts';
import { type Context, type Decision, byGuard, strictest } from '../../model/agent.ts';
import { type SimpleCommand, parseScript } from '../../shell/parse.ts';
import { findWrapped } from '../../shell/wrappers.ts';
import { isDangerous, isSafe } from './heuristics.ts';
import { type Ranked, isPatterned } from './ranking.ts';
import { type Call, shellCall } from './tools.ts';

const MAX_DEPTH = 8;
const WRAPPERS = wordSet(
  'sudo doas env nice ionice nohup stdbuf time timeout command builtin exec setsid xargs',
);

interface Engine {
  top: (call: Call) => Ranked;
  autoEdit: boolean;
  context: Context;
}

/** `explicit` marks an allow that rules with a pattern gave. */
type Judged = Decision & { explicit?: boolean };

export const decisionOf = ({ verdict, because, builtIn }: Ranked): Decision => ({
  verdict,
  because,
  builtIn,
});

export function decideShell(
  line: string,
  top: Engine['top'],
  autoEdit: boolean,
  context: Context,
): Decision {
  return judge(line, { top, autoEdit, context }, true, 0);
}

/** The whole text is matched first, then each command and each script in it, and the strictest result wins. */
function judge(line: string, engine: Engine, withHeuristics: boolean, depth: number): Judged {
  const rule = engine.top(shellCall(line));
  if (rule.verdict === 'deny') return decisionOf(rule);
  const { commands, constructs, broken } = parseScript(line);
  if (
    broken ||
    depth > MAX_DEPTH ||
    (commands.every(({ words }) => words.length === 0) && !constructs.has('test'))
  ) {
    return byGuard('ask', 'a command that cannot be parsed asks');
  }

  const patterned = isPatterned(rule);
  const dangerous = !patterned && isDangerous(line);
  const whole =
    withHeuristics && dangerous
      ? byGuard('ask', 'a command that Gemini CLI holds to be dangerous')
      : withHeuristics && !patterned && rule.verdict === 'ask' && isSafe(line, engine.context)
        ? {
            verdict: 'allow' as const,
            because: [],
            builtIn: 'a command that Gemini CLI holds to be safe',
          }
        : decisionOf(rule);
  const raised = raisedBy(line, rule, engine);

  const inner = (part: string, heuristics: boolean): Judged => ({
    part,
    ...judge(part, engine, heuristics, depth + 1),
  });
  // To Gemini CLI, `time` is a program, and `[[ … ]]` a command.
  const texts = commands
    .filter(({ words }) => words.length > 0)
    .map(({ text }) => (line.includes(`time ${text}`) ? `time ${text}` : text));
  const parts = [...texts, ...(constructs.has('test') ? (line.match(/\[\[ .*? \]\]/g) ?? []) : [])]
    .filter((text) => text !== line)
    .map((text) => inner(text, false));
  const scripts = commands.flatMap(({ words, text }) => (text === line ? scriptsIn(words) : []));
  const counted = [
    ...parts,
    ...scripts.filter(({ direct }) => direct).map(({ script }) => inner(script, false)),
  ];
  const all = [
    ...counted,
    ...scripts.filter(({ direct }) => !direct).map(({ script }) => inner(script, !patterned)),
  ];

  // A question that only a rule with no pattern raised is dropped where rules with a pattern allow every part.
  const lifted =
    whole.verdict === 'ask' &&
    !patterned &&
    !dangerous &&
    counted.length > 0 &&
    all.every(({ verdict, explicit }) => verdict === 'allow' && explicit);
  const decision =
    strictest([...all, ...(lifted ? [] : [whole]), ...(raised ? [byGuard('ask', raised)] : [])]) ??
    whole;
  return { ...decision, explicit: patterned || lifted };
}

function raisedBy(line: string, rule: Ranked, { autoEdit }: Engine): string | undefined {
  const { commands, constructs } = parseScript(line);
  const allowsRedirects = rule.allowsRedirects === true || (autoEdit && !isPatterned(rule));
  if (!allowsRedirects && commands.some(({ redirects }) => redirects.length > 0)) {
    return 'a redirect asks unless the rule permits it';
  }
  const substitutes =
    constructs.has('substitution') ||
    line.replace(/'[^']*'/g, '').includes('$((') ||
    commands.some(({ words }) =>
      scriptsIn(words).some(({ script }) => parseScript(script).constructs.has('substitution')),
    );
  return substitutes && !rule.allowsSubstitution
    ? 'a substitution asks unless the rule permits it'
    : undefined;
}

/** The script that a command hands to a shell. It is `direct` in a plain `sh -c SCRIPT`. */
function scriptsIn(words: SimpleCommand['words']): { script: string; direct: boolean }[] {
  let values = words.map(({ value }) => value);
  for (let depth = 0; depth < MAX_DEPTH; depth++) {
    const [path = '', ...args] = values;
    const program = basename(path);
    if (program === 'eval') return [{ script: args.join(' '), direct: false }];
    if (/^(ba|z|da|k)?sh$/.test(program)) {
      const flag = args.findIndex((arg) => /^-[a-z]*c[a-z]*$/.test(arg));
      const script = flag < 0 ? undefined : args[flag + 1];
      return script === undefined
        ? []
        : [{ script, direct: depth === 0 && args[0] === '-c' && args.length === 2 }];
    }
    const wrapped = WRAPPERS.has(program) ? findWrapped(program, args) : undefined;
    if (!wrapped) break;
    values = args.slice(wrapped.start);
  }
  return [];
}
