// The lists of tools in the front matter of a skill, command or custom agent.
import type { Node, Span } from '../formats/tree.ts';
import type { Reading } from '../model/reading.ts';
import type { Source } from '../model/source.ts';

interface NamedTool {
  node: Node;
  text: string;
  span: Span;
}

/** A name, perhaps with a pattern in brackets that may itself hold one level of them. */
const TOOL = /[^\s,()[\]"']+(?:\((?:[^()]|\([^()]*\))*(?:\)|$))?/g;

/** Tools come as a YAML list, or in one string with commas or spaces between them. */
export function toolsIn(list: Node | undefined, source: Source): NamedTool[] {
  const tools: NamedTool[] = [];
  for (const node of list?.strings ?? []) {
    let from = node.span.start;
    for (const [text] of node.value.matchAll(TOOL)) {
      const start = source.text.indexOf(text, from);
      // Quoting or folding can keep it from standing in the file as it reads.
      const isVerbatim = start >= 0 && start < node.span.end;
      if (isVerbatim) from = start + text.length;
      tools.push({ node, text, span: isVerbatim ? { start, end: from } : node.span });
    }
  }
  return tools;
}

/** A custom agent that has no such list, or `*` in it, has every tool. */
export function readToolLimit<R>(tools: Node | undefined, reading: Reading<R>): void {
  const members = toolsIn(tools, reading.source).map(({ text }) => text);
  const isGiven = members.length > 0 || tools?.kind === 'array';
  if (isGiven && !members.includes('*')) reading.limit(tools, 'tools', 'other', members);
}
