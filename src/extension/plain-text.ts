// Text from a source stays text: the editor draws no icon or link for it.

/** In a quick pick, `$(name)` would be drawn as an icon. */
export const withoutIcons = (text: string): string => text.replaceAll('$(', '\\$(');

/** A notification turns `[text](target)` into a link, which could run a command. */
export const withoutLinks = (text: string): string => text.replaceAll('](', '] (');
