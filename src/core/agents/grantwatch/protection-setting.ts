// The key `protections` of our settings.
import { didYouMean } from '../../base/wording.ts';
import { type Node, type Span, valuesOf } from '../../formats/tree.ts';
import { BUILT_IN_NAMES, isBuiltIn } from '../../hazards/protection-groups.ts';
import type { Protection } from '../../hazards/protections.ts';
import { type Source, inProject } from '../../model/source.ts';
import type { Setting } from './settings.ts';
import { type Complaint, type Shape, listOf, oneOf, remark, table, textLike } from './shape.ts';

/** A protection, with the place where it is recorded. */
export interface RecordedProtection extends Protection {
  source: Source;
  span: Span;
}

const LISTS = ['commands', 'reads', 'edits'] as const;

export const protections: Setting<RecordedProtection> = {
  description: 'Groups of hazards that must never run unasked, in any agent.',
  guards: true,
  risk: 'medium',
  loosened: 'This protection is gone or weaker, so the gate and the audit no longer hold to it',
  shape,
  read: (entry, source) => ({
    ...protectionIn(entry),
    folder: inProject(source) ? source.folder : undefined,
    source,
    span: (entry.get('name') ?? entry).extent,
  }),
  show(entry) {
    const { name, verdict, commands, reads, edits } = protectionIn(entry);
    const listed = [
      ...commands,
      ...reads.map((path) => `read ${path}`),
      ...edits.map((path) => `edit ${path}`),
    ];
    const title = verdict === 'deny' ? `${name}, refused` : name;
    return listed.length > 0 ? `${title} (${listed.join(', ')})` : title;
  },
  covers: (entry, old) => isAsStrong(protectionIn(entry), protectionIn(old)),
};

function protectionIn(entry: Node): Protection {
  return {
    name: entry.string ?? entry.get('name')?.string ?? '',
    verdict: entry.get('decision')?.string === 'deny' ? 'deny' : 'ask',
    commands: valuesOf(entry.get('commands')),
    reads: valuesOf(entry.get('reads')),
    edits: valuesOf(entry.get('edits')),
    reason: entry.get('reason')?.string,
  };
}

/** A team's own protection may change its name. A built-in one is its name. */
function isAsStrong(protection: Protection, old: Protection): boolean {
  if (isBuiltIn(old.name) && protection.name !== old.name) return false;
  if (old.verdict === 'deny' && protection.verdict !== 'deny') return false;
  return LISTS.every((list) => old[list].every((item) => protection[list].includes(item)));
}

/** A built-in name alone, or an object. */
function shape(): Shape {
  const builtIn = oneOf('protection', BUILT_IN_NAMES);
  const paths = listOf(textLike(/^(?!\.?\/*$)[^\s!]/, 'a file, a folder or a glob, with no "!"'));
  const inFull = table({
    name: {
      shape: textLike(/^\w[\w.-]*$/, 'one word, such as "deploys"'),
      description: `One of ${BUILT_IN_NAMES.join(', ')}, or a name of your own.`,
      ifMissing: 'each entry of protections needs a name',
    },
    decision: {
      shape: oneOf('decision', ['ask', 'deny']),
      description: 'Whether it is asked about (the default) or refused.',
    },
    commands: {
      shape: listOf(textLike(/^\s*[^\s*]/, 'a program and some of its arguments')),
      description: 'Each a program and the words that must be among its arguments.',
    },
    reads: { shape: paths, description: 'Files, folders or globs that must not be read.' },
    edits: { shape: paths, description: 'Files, folders or globs that must not be changed.' },
    reason: { shape: remark, description: 'Shown when something falls under it.' },
  });

  return {
    schema: { oneOf: [builtIn.schema, inFull.schema] },
    check(node) {
      if (node.string !== undefined) return builtIn.check(node);
      const complaints = inFull.check(node);
      return complaints.length > 0 ? complaints : checkStopsSomething(node);
    },
  };
}

function checkStopsSomething(node: Node): Complaint[] {
  const protection = protectionIn(node);
  const { name } = protection;
  if (isBuiltIn(name) || LISTS.some((list) => protection[list].length > 0)) return [];

  const hint = didYouMean(name, BUILT_IN_NAMES);
  return [
    { node, message: `"${name}" is not built in, so it needs commands, reads or edits.${hint}` },
  ];
}
