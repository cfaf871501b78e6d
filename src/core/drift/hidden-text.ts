// Hides the secrets in one value of a tree, which may be known only by what stands beside them.
import { wordSet } from '../base/collections.ts';
import { type Node, valuesOf } from '../formats/tree.ts';
import { withoutSecret } from '../model/server.ts';
import { hideSecrets } from '../secrets/mask.ts';

/** The keys whose lists hold the words of a command. */
const COMMAND_LISTS = wordSet('args runtimeArgs command pattern notify');
const MAX_WORDS_BEFORE = 20;
const MAX_WORDS_AFTER = 6;
/** `-c`, `-lc` or `-Command`, after which a shell takes a script. */
const SCRIPT_FLAG = /^-([a-z]*c|command)$/i;

export function hiddenText(node: Node, text: string): string {
  const around = wordsAround(node);
  if (!around) return hiddenAmid(`${node.key ?? ''}: `, text);

  const { earlier, later } = around;
  const previous = earlier.at(-1);
  const isScript = SCRIPT_FLAG.test(previous ?? '');
  const alone = hideSecrets(isScript ? text : withoutSecret(text, previous));
  const asQuoted = hiddenAmid("'", alone, "'");
  const lead = earlier.map((word) => `${word} `).join('');
  const afterLead = hiddenAmid(lead, asQuoted);
  // A later word may be the sign, as in `--value SECRET --type SecureString`.
  return hiddenAmid(lead, afterLead, hideSecrets(later.map((word) => ` ${word}`).join('')));
}

/** The words around this one, if it is a word of a command, or one of the choices for such. */
function wordsAround(node: Node): { earlier: string[]; later: string[] } | undefined {
  const item = node.parent?.parent?.key === 'pattern' ? node.parent : node;
  const list = item.parent;
  if (list?.kind !== 'array' || !COMMAND_LISTS.has(list.key ?? '')) return undefined;

  const program = list.key === 'args' ? valuesOf(list.parent?.get('command')) : [];
  const index = list.items.indexOf(item);
  const earlier = list.items.slice(Math.max(0, index - MAX_WORDS_BEFORE), index);
  const later = list.items.slice(index + 1, index + 1 + MAX_WORDS_AFTER);
  return { earlier: [...program, ...earlier.map(firstChoice)], later: later.map(firstChoice) };
}

const firstChoice = (word: Node): string => word.string ?? word.items[0]?.string ?? '';

/** `text` as it is masked where it stands between `lead` and `tail`. */
function hiddenAmid(lead: string, text: string, tail = ''): string {
  const before = hideSecrets(lead);
  const line = hideSecrets(lead + text + tail);
  if (!line.startsWith(before) || !line.endsWith(tail)) return hideSecrets(text);
  return line.slice(before.length, line.length - tail.length);
}
