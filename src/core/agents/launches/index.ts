import { once } from '../../base/memo.ts';
import { formatOf, jsonc } from '../../formats/index.ts';
import type { Attempt } from '../../formats/limits.ts';
import type { Node } from '../../formats/tree.ts';
import { parseYaml } from '../../formats/yaml.ts';
import { type Agent, byDefault } from '../../model/agent.ts';
import type { Whereabouts } from '../../model/profile.ts';
import type { SourceKind } from '../../model/source.ts';
import { agents } from '../index.ts';
import { languageOfText } from '../scripts/languages.ts';
import { type Snippet, launchesIn } from './commands.ts';
import { containerLaunches } from './dev-container.ts';
import { type Draft, treeOf } from './draft.ts';
import { makefileLaunches } from './makefile.ts';
import { files, namesAgent } from './profile.ts';
import { readLaunches } from './read.ts';
import { compositeLaunches, workflowLaunches } from './workflow.ts';

type Parse = (text: string) => Attempt;

/** GitHub's own limit. Generated workflows come near it. */
const MAX_WORKFLOW_LENGTH = 512_000;
const EDITOR_SETTING = /"(chat|mcp)[."]/;

/** What shows that a file starts an agent, even where it cannot be parsed. */
const telltales = once(() =>
  agents.flatMap(({ launcher }) => [
    ...(launcher?.actions.flatMap(({ names }) => names) ?? []),
    ...(launcher?.flags
      .map(({ names }) => names[0])
      .filter((name) => /^--\w+[-A-Z]|yolo/.test(name)) ?? []),
  ]),
);

const kind = (
  locations: Whereabouts,
  parse: Parse,
  mentionsAgents = namesAgent,
): SourceKind<never> => ({
  format: formatOf('launches', parse),
  onFault: 'tolerated',
  locations,
  mentionsAgents,
  read: readLaunches,
});

const structured =
  (parse: Parse, find: (root: Node, text: string) => Draft[]): Parse =>
  (text) => {
    const { root: written, fault } = parse(text);
    const root = treeOf(written ? find(written, text) : []);
    const mayHideLaunch = fault !== undefined && telltales().some((sign) => text.includes(sign));
    return mayHideLaunch ? { root, fault, unsupported: true } : { root };
  };

const script =
  (how: Pick<Snippet, 'venue' | 'exports'>): Parse =>
  (text) => {
    const span = { start: 0, end: text.length };
    return { root: treeOf(launchesIn({ script: text, span, label: '', ...how }, text)) };
  };

const packageLaunches = (root: Node, text: string): Draft[] =>
  [...(root.get('scripts')?.members ?? [])].flatMap(([label, { string = '', span }]) =>
    launchesIn({ script: string, span, label, venue: 'host' }, text),
  );

/** With no extension, it may as well be a compiled program or in another language. */
const isShellNamingAgent = (text: string): boolean =>
  !text.includes('\0') && languageOfText(text) === 'shell' && namesAgent(text);

const json: Parse = (text) => jsonc.parse(text);
const workflowYaml: Parse = (text) => parseYaml(text, 0, MAX_WORKFLOW_LENGTH);

/** The owner of the files that start agents. It decides nothing: each launch has its own agent. */
export const launches: Agent<never> = {
  id: 'launches',
  name: 'Scripts and workflows',
  actions: [],
  additive: true,
  kinds: [
    kind(files.workflows, structured(workflowYaml, workflowLaunches)),
    kind(files.actions, structured(workflowYaml, compositeLaunches)),
    kind(
      files.devContainers,
      structured(json, containerLaunches),
      (text) => namesAgent(text) || EDITOR_SETTING.test(text),
    ),
    kind(files.containerScripts, script({ venue: 'container', exports: true })),
    kind(files.runnerScripts, script({ venue: 'runner' })),
    kind(files.packages, structured(json, packageLaunches)),
    kind(files.scripts, script({ venue: 'host' })),
    kind(files.makefiles, (text) => ({ root: treeOf(makefileLaunches(text)) })),
    kind(files.bareScripts, script({ venue: 'host' }), isShellNamingAgent),
    kind(files.bareRunnerScripts, script({ venue: 'runner' }), isShellNamingAgent),
    { ...kind(files.environments, script({ venue: 'host', exports: true })), isConfidential: true },
  ],
  compile: () => () => byDefault('ask', 'a script is no agent'),
};
