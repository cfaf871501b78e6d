// Characters that make a grant differ from what it looks like.
import type { Grant } from '../../model/grant.ts';
import type { Remark } from './remark.ts';

const hasInvisible = (text: string): boolean => /[\p{Cc}\p{Cf}]/u.test(text);
/** Tabs, line ends, and the joiner that emoji are made with. */
const HARMLESS_INVISIBLES = /[\t\r\n]|\u200d/g;
/** A no-break space before any quote. Within quotes, such a space may be meant. */
const UNQUOTED_NO_BREAK_SPACE = /^[^"']*[\u00a0\u202f]/;

export function disguised({ text, node }: Grant): Remark | undefined {
  // Masking spells such characters as `\u{…}`.
  if (!text.includes('\\u{')) return undefined;
  const raw = [node.key, node.string].join('');
  if (!hasInvisible(raw.replace(HARMLESS_INVISIBLES, ''))) return undefined;
  return {
    risk: 'medium',
    detail: 'it holds invisible characters, so it is not what it looks like in an editor',
    safer: 'remove it, or type it again',
  };
}

/** As a rule that was copied from a web page may be. */
export function oddlySpaced({ category, role, effect, text }: Grant): Remark | undefined {
  if (role !== 'rule' || category !== 'terminal') return undefined;
  if (!UNQUOTED_NO_BREAK_SPACE.test(text)) return undefined;
  return {
    risk: effect === 'allow' ? 'low' : 'medium',
    detail: 'it holds a no-break space, which the space in a command does not match',
    safer: 'type the space again',
  };
}
