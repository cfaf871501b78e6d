import type { Node } from '../../formats/tree.ts';

/** The sections that hold the settings which we read. */
const SECTION = /^(chat|github|claudeCode|mcp)\b/;

/** Finds settings as VS Code does: only the keys at the top level are split at their dots. */
export class DottedKeys {
  readonly tops: Node[];

  constructor(root: Node) {
    this.tops = root.children.filter(({ key = '' }) => SECTION.test(key));
  }

  /** Each spelling of a setting: `"a.b.c": …`, `"a.b": { "c": … }` and so on. */
  find(key: string): Node[] {
    return this.tops.flatMap((top) => {
      if (top.key === key) return top;
      const lead = `${top.key}.`;
      if (!key.startsWith(lead)) return [];
      return top.get(...key.slice(lead.length).split('.')) ?? [];
    });
  }

  /** The members of a setting that is a table, with those spelt `"setting.member": …`. */
  entries(key: string): [string, Node][] {
    const entries = this.find(key).flatMap((table) => [...table.members]);
    const lead = `${key}.`;
    for (const top of this.tops) {
      if (!top.key?.startsWith(lead)) continue;
      const member = top.key.slice(lead.length);
      if (!member.includes('.')) entries.push([member, top]);
    }
    return entries;
  }
}
