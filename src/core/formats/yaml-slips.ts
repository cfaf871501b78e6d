// Names the usual slips in a block of rules, for which the YAML parser has only its own terms.
import { type Fault, faultAt } from './tree.ts';
import { parseYaml } from './yaml.ts';

/** YAML reads a `*` at the start of a key or an item as an alias. */
const BARE_STAR = /^ *(?:- +)?\*/;
/** A key with its value, then a line that is indented further. Captures the first indent. */
const INDENTED_TOO_FAR = /^( *)\S.*: +[^\s#|>].*\r?\n\1 +(?=[^\s#])/;

/** `offset` is where the block starts in its file. Undefined if the block is valid. */
export function slipIn(block: string, offset: number): Fault | undefined {
  const { fault } = parseYaml(block, offset);
  if (!fault) return undefined;

  const lineStart = block.lastIndexOf('\n', fault.span.start - offset - 1) + 1;
  const fromLine = block.slice(lineStart);
  if (BARE_STAR.test(fromLine)) {
    return { ...fault, message: 'this is not valid YAML: a pattern with * needs quotes' };
  }

  const upToKey = INDENTED_TOO_FAR.exec(fromLine)?.[0];
  if (upToKey === undefined) return fault;
  return faultAt(
    offset + lineStart + upToKey.length,
    'this is not valid YAML: the line is indented further than the one above',
  );
}
