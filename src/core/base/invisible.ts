// Characters that draw nothing, move the cursor or reorder text. The terminal, the editor and the
// phone all spell them out.

/** A selector or a joiner that only shapes an emoji hides nothing. */
const IN_EMOJI = String.raw`(?<=\p{Extended_Pictographic})[\ufe0e\ufe0f]|(?<=[#*\d])\ufe0f\u20e3|(?<=\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}]?)\u200d\p{Extended_Pictographic}`;

/**
 * The source of a pattern for one such character, for the flag `u`. It is slow to compile, so the
 * hook does that only for text that is not ASCII.
 */
export const INVISIBLE = String.raw`(?!${IN_EMOJI})[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u2800]`;

/**
 * The source of a pattern that captures a run of hidden characters in a command. Tabs and line
 * feeds lay it out. What only passes for a space does not part its words, so that is hidden too.
 */
export const HIDDEN_RUN = String.raw`((?:(?![ \t\n])(?:${INVISIBLE}|\p{Zs})){1,1000})`;

const NAMED: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

export const spellOut = (run: string): string =>
  Array.from(
    run,
    (character) => NAMED[character] ?? `\\u{${character.codePointAt(0)?.toString(16)}}`,
  ).join('');
