// The uses of tools and files that a protection's guards may name, for one agent in one project.
import { wordList } from '../base/collections.ts';
import { hasWord } from '../base/word-lists.ts';
import { asGlob } from '../hazards/protected-paths.ts';
import { type BuiltInName, isBuiltIn } from '../hazards/protection-groups.ts';
import { hazardsFor } from '../hazards/table.ts';
import { shell } from '../model/action.ts';
import type { CommandUse, FileUse, Use } from '../model/protector.ts';
import { programName } from '../shell/programs.ts';
import { ProjectFacts } from '../witness/project-facts.ts';
import { type SecretFile, type Tool, secretFiles, tools } from './catalog.ts';
import type { Ground } from './ground.ts';
import { toolName } from './local-harm.ts';
import { commaList, readUse } from './notation.ts';

/** Words that need no quotes, and that no agent's rules give a meaning to, but for `*`. */
const PLAIN_WORDS = /^[\w@%+=:./* -]+$/;

const LONE_STAR = /(?:^| )\*(?: \*)*(?: |$)/;
/** The program and its first argument, which are never names that an example makes up. */
const NAMING_WORDS = 2;

/** Everyday work has to go on, even where it resets a test database. */
const EVERYDAY_SCRIPT = /^(test|build|lint|check|dev|start|e2e|coverage)\b/;
/** What the package manager runs before or after another script, or one of its own steps. */
const HOOK_SCRIPT = /^(?:pre|post)(.+)/;
const OWN_STEPS = 'install pare pack publish publishOnly version';
const MANAGERS = [
  ['pnpm', 'pnpm-lock.yaml'],
  ['yarn', 'yarn.lock'],
  ['bun', 'bun.lock'],
] as const;

export function usesFor(ground: Ground): Use[] {
  const { name, commands, reads, edits } = ground.protection;
  return [
    ...(name === 'secrets' ? secretUses() : []),
    ...(isBuiltIn(name) ? builtInUses(name, ground) : []),
    ...commands.flatMap((entry) => useOfWords(wordList(entry), false)),
    ...reads.flatMap((pattern) => listedFileUses('read', pattern)),
    ...edits.flatMap((pattern) => listedFileUses('edit', pattern)),
  ];
}

function builtInUses(name: BuiltInName, ground: Ground): CommandUse[] {
  // The user's own guards are for every project, so they do not go by the one at hand.
  const project = ground.scope === 'project' ? new ProjectFacts(ground.policy.context) : undefined;
  const isSign = (sign: string): boolean =>
    sign === '*' || (project !== undefined && (project.hasPackage(sign) || project.has(sign)));

  const listed = tools()[name].flatMap((tool) =>
    programsOf(tool, commaList(tool.signs).some(isSign), ground.named()).flatMap((program) =>
      usesOfTool(tool, program, ground.named()),
    ),
  );
  const scripts = project && name !== 'secrets' ? scriptUses(project, ground) : [];
  const known = [...scripts, ...listed];
  return [...known, ...fromExamples(known, ground), ...fromAllowRules(known, ground)];
}

/** The scripts of `package.json` that do the harm, by their name or by what they run. */
function scriptUses(project: ProjectFacts, ground: Ground): CommandUse[] {
  const manager = MANAGERS.find(([, lockFile]) => project.has(lockFile))?.[0] ?? 'npm';
  const scripts = project.scripts ?? [];
  const isHook = (name: string): boolean => {
    const step = HOOK_SCRIPT.exec(name)?.[1] ?? '';
    return hasWord(OWN_STEPS, step) || scripts.some(([other]) => other === step);
  };
  const harmful = scripts.filter(
    ([name, body]) =>
      !EVERYDAY_SCRIPT.test(name) &&
      !isHook(name) &&
      [`npm run ${name}`, body].map(shell).some((each) => ground.covers(each)),
  );
  const leads = manager === 'npm' ? ['npm run'] : [`${manager} run`, manager];
  return harmful.flatMap(([name]) =>
    leads.flatMap((lead) => useOfWords(wordList(`${lead} ${name}`), false)),
  );
}

/** The ways to start the tool that matter here: the usual one, and those that a rule names. */
function programsOf(tool: Tool, isInProject: boolean, named: ReadonlySet<string>): string[] {
  const launchers = commaList(tool.launchers);
  const isNamed = (words: string): boolean =>
    named.has(toolName(words)) && named.has(programName(wordList(words)[0] ?? ''));

  return commaList(tool.programs).flatMap((program, index) => {
    const isUsual = index === 0 && isInProject;
    if (!isUsual && !isNamed(program)) return [];

    const ways = launchers
      .filter((launcher, place) => place === 0 || named.has(wordList(launcher)[0] ?? ''))
      .map((launcher) => `${launcher} ${program}`);
    // A script such as `manage.py` is not started by its bare name.
    return /^(manage\.py|artisan)$/.test(program) ? ways : [program, ...ways];
  });
}

function usesOfTool(tool: Tool, program: string, named: ReadonlySet<string>): CommandUse[] {
  const { option } = tool;
  const harmless = tool.harmless && `${program} ${tool.harmless}`;
  const spellings = (text: string, isRare: boolean): CommandUse[] => {
    const { rest, ...parts } = readUse(text);
    const example = `${program} ${rest}`.trim();
    const use: CommandUse = { kind: 'shell', program, ...parts, harmless, isRare, example };
    if (option === undefined) return [use];
    return [use, { ...use, option, example: `${program} ${option} ${rest}` }];
  };

  const rare = named.has(toolName(program)) ? commaList(tool.rare) : [];
  return [
    ...commaList(tool.uses).flatMap((text) => spellings(text, false)),
    ...rare.flatMap((text) => spellings(text, true)),
  ];
}

/** Those examples of the hazards that start with the program. */
export const examplesFor = (program: string): string[] =>
  hazardsFor(program)
    .flatMap(({ examples }) => examples)
    .filter((example) => programName(wordList(example)[0] ?? '') === program);

const isUseOf =
  (command: string) =>
  ({ program, subcommand, mark = '' }: CommandUse): boolean =>
    `${command} `.startsWith(`${program} ${subcommand}`) && command.includes(mark);

/** For what the catalog lacks. */
function fromExamples(listed: readonly CommandUse[], ground: Ground): CommandUse[] {
  return [...ground.named()]
    .flatMap(examplesFor)
    .filter((example) => !listed.some(isUseOf(example)) && ground.covers(shell(example)))
    .flatMap((example) => shortestUse(example, ground))
    .filter((use) => !namesAddress(use));
}

/** A guard for the bucket of an example would stop nothing. */
const namesAddress = ({ subcommand, mark = '' }: CommandUse): boolean =>
  `${subcommand} ${mark}`.includes('://');

/** A rule may spell out one harmful command, such as `kubectl drain node-7`, that no example is. */
function fromAllowRules(listed: readonly CommandUse[], ground: Ground): CommandUse[] {
  return ground
    .spelledOut()
    .filter((command) => ground.covers(shell(command)))
    .flatMap((example) => {
      const use = listed.find(isUseOf(example));
      return use ? { ...use, example } : shortestUse(example, ground);
    });
}

/** The fewest first words of the example that do the harm, without the names that it makes up. */
function shortestUse(example: string, ground: Ground): CommandUse[] {
  const doesHarm = (words: string[]): boolean => ground.covers(shell(words.join(' ')));
  const all = wordList(example);
  const words = all.slice(0, all.findIndex((_, at) => doesHarm(all.slice(0, at + 1))) + 1);

  const isMadeUp = (word: string, at: number): boolean =>
    at >= NAMING_WORDS && at < words.length - 1 && !isFlag(word) && doesHarm(words.with(at, 'x'));
  const general = words.map((word, at) => (isMadeUp(word, at) ? '*' : word));
  return useOfWords(general, true).map((use) => ({ ...use, example }));
}

const isFlag = (word: string): boolean => word.startsWith('-');

/** Words up to the first flag or `*` are the subcommand, and the last run of words the mark. */
function useOfWords(words: readonly string[], isRare: boolean): CommandUse[] {
  const text = words.join(' ');
  if (!PLAIN_WORDS.test(text)) return [];

  const [program = '', ...args] = words;
  const end = args.findIndex((word) => isFlag(word) || word === '*');
  const subcommand = args.slice(0, end < 0 ? undefined : end).join(' ');
  const others = end < 0 ? '' : args.slice(end).join(' ');
  const mark = others.split(LONE_STAR).findLast(Boolean);
  return [{ kind: 'shell', program, subcommand, mark, isRare, example: text.replaceAll('*', 'x') }];
}

function secretUses(): FileUse[] {
  const { main, rare } = secretFiles();
  const byTool = ([glob, , example]: SecretFile): FileUse => {
    return { kind: 'read', glob, example, isRare: rare.some((file) => file[0] === glob) };
  };
  const byCommand = (file: SecretFile): FileUse => ({ ...byTool(file), named: file[1] });
  const files = [...main, ...rare];
  return [...files.map(byTool), ...files.map(byCommand)];
}

function listedFileUses(kind: FileUse['kind'], pattern: string): FileUse[] {
  const glob = asGlob(pattern);
  const example = glob.replaceAll('**/', '').replaceAll('*', 'x');
  const use = { kind, glob, example, isRare: false };
  const named = glob.replace(/^(\*\*|~)\//, '').replaceAll('**/', '*');
  return kind === 'read' && PLAIN_WORDS.test(named) ? [use, { ...use, named }] : [use];
}
