// What opencode checks of a command line: the text of each command, and some operands as paths.
import { type Command, type ParsedScript, type SyntaxNode, forEachChild, parse } from 'unbash';
import { wordSet } from '../../base/collections.ts';
import { memoize } from '../../base/memo.ts';
import { parseScript } from '../../shell/parse.ts';

export interface Part {
  /** As written. */
  text: string;
  /** Whether the `bash` rules are asked about it. */
  isMatched: boolean;
  /** The folders that its operands name or lie in, as written. */
  folders: string[];
}

/** Its parser takes these for no commands at all. */
const NOT_COMMANDS = wordSet('export declare typeset local readonly unset unsetenv [');
const FOLDER_CHANGES = wordSet('cd chdir pushd popd');
const FILE_COMMANDS = wordSet('rm cp mv mkdir touch chmod chown cat');

const FLAG_OR_EXPANSION = /^[-(]|[$`]/;
const QUOTED = /^(["'])(.*)\1$/s;
const FROM_FIRST_WILDCARD = /[?*[].*/s;
/** A path that can only be a folder. */
const FOLDER = /(^~|\/|(^|\/)\.\.?)$/;

export const partsOf = memoize((line: string): Part[] => {
  // That parser knows the limits on length and depth.
  const { broken, commands } = parseScript(line);
  if (broken && commands.length === 0) return [{ text: line.trim(), isMatched: true, folders: [] }];

  const walk = new Walk(line);
  try {
    walk.visit(parse(line));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  return walk.parts;
});

class Walk {
  readonly parts: Part[] = [];
  /** The commands whose redirects opencode gives to the list or pipeline before them. */
  private readonly withoutRedirects = new Set<SyntaxNode>();
  /** `time` is an ordinary program to it, so the command starts there. */
  private readonly timedFrom = new Map<SyntaxNode, number>();

  constructor(private source: string) {}

  visit = (node: SyntaxNode): void => {
    if (node.type === 'Script') return this.script(node);
    if (node.type === 'Command') this.command(node);
    if (node.type === 'AndOr' || node.type === 'Pipeline') {
      for (const later of node.commands.slice(1)) this.withoutRedirects.add(later);
    }
    if (node.type === 'Pipeline') this.prefixes(node);
    forEachChild(node, this.visit);
  };

  private script(node: ParsedScript): void {
    const { source } = this;
    this.source = node.source ?? source;
    node.commands.forEach(this.visit);
    this.source = source;
  }

  private prefixes(pipeline: Extract<SyntaxNode, { type: 'Pipeline' }>): void {
    const [first] = pipeline.commands;
    if (!first) return;
    for (const { type, pos } of pipeline.prefixes) {
      if (type === 'Time') this.timedFrom.set(first, pos);
      else this.withoutRedirects.add(first);
    }
  }

  private command(node: Command): void {
    const timedFrom = this.timedFrom.get(node);
    const name = timedFrom === undefined ? node.name?.text : 'time';
    if (name === undefined || NOT_COMMANDS.has(name)) return;

    const changesFolder = FOLDER_CHANGES.has(name);
    const operands = changesFolder || FILE_COMMANDS.has(name) ? node.args : [];
    this.parts.push({
      text: this.source.slice(timedFrom ?? node.pos, this.endOf(node)).trim(),
      isMatched: !changesFolder,
      folders: operands.flatMap(({ text }) => folderOf(text, changesFolder) ?? []),
    });
  }

  private endOf(node: Command): number {
    if (this.withoutRedirects.has(node)) return (node.args.at(-1) ?? node.name ?? node).end;
    const bodies = node.redirects.map((each) =>
      each.type === 'HereDoc' ? (each.closing?.end ?? 0) : 0,
    );
    return Math.max(node.end, ...bodies);
  }
}

/** opencode looks whether the operand is a folder. We go by how it is written. */
function folderOf(operand: string, isFolder: boolean): string | undefined {
  if (FLAG_OR_EXPANSION.test(operand)) return undefined;
  const path = operand.replace(QUOTED, '$2').replace(FROM_FIRST_WILDCARD, '');
  if (path === '') return undefined;
  return isFolder || FOLDER.test(path) ? path : `${path}/..`;
}
