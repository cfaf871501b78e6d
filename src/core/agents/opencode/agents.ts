// opencode's own agents, such as `build` and `plan`, each of which can have rules over the others.
import type { Node } from '../../formats/tree.ts';
import { slipIn } from '../../formats/yaml-slips.ts';
import type { Reading } from '../../model/reading.ts';
import type { Source } from '../../model/source.ts';
import { VERSION_2, readRules } from './rules.ts';
import { EVERY_AGENT, MARKERS, type Slot } from './slot.ts';

const BUILT_IN = [EVERY_AGENT, 'build', 'plan', 'general', 'explore'];
const SECTIONS = ['agent', 'mode'];
/** Captures the path below the folder of agents. */
const AGENT_FILE = /^(?:.*\/\.?opencode|.*?)\/(?:agent|mode)s?\/(.+)\.md$/;

export function readAgents(config: Node, reading: Reading<Slot>): void {
  reading.marker(config.get('default_agent'), MARKERS.defaultAgent);
  for (const section of SECTIONS) {
    for (const [name, node] of config.get(section)?.members ?? []) readAgent(node, name, reading);
  }
}

export function readAgentFile(root: Node, reading: Reading<Slot>): void {
  // The front matter's reader keeps a block that is no YAML as text.
  const broken = ['permission', 'tools']
    .map((key) => root.get(key))
    .find((node) => /^\r?\n/.test(node?.string ?? ''));
  if (broken) {
    const { span = broken.label, message = `${broken.key} is not valid YAML` } =
      slipIn(broken.string ?? '', broken.span.start) ?? {};
    reading.source.problems.push({ span, message, outcome: 'dropped' });
    return;
  }
  reading.marker(root.get('name'), 'name');
  readAgent(root, nameOfFile(reading.source) ?? '', reading);
}

function readAgent(node: Node, name: string, reading: Reading<Slot>): void {
  reading.with({ persona: name }).marker(node.get('disable'), MARKERS.disabled);
  readRules(node, name, reading);

  const plural = node.get('permissions');
  if (plural?.kind === 'array') reading.notAudited(plural, VERSION_2);
  else reading.misspelt(node, ['permission']);
}

function nameOfFile({ path, root }: Source): string | undefined {
  const byPath = AGENT_FILE.exec(path)?.[1];
  return byPath && (root?.get('name')?.string ?? byPath);
}

export function hasPersona(name: string, sources: readonly Source[]): boolean {
  const defines = (source: Source): boolean =>
    nameOfFile(source) === name || SECTIONS.some((section) => source.root?.get(section, name));
  return BUILT_IN.includes(name) || sources.some(defines);
}
