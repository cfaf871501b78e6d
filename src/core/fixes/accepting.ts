// Writes acceptances into the text of a project's settings.
import { type Terms, isAbout } from '../agents/grantwatch/acceptance-setting.ts';
import { CONFIG_VERSION, configIn } from '../agents/grantwatch/config.ts';
import { unique } from '../base/collections.ts';
import type { Node, Plain } from '../formats/tree.ts';
import type { Source } from '../model/source.ts';
import { edited } from './fix.ts';
import { indentStep, withAddition } from './insertion.ts';
import { withoutNodes } from './removal.ts';
import { Refusal, applySplices, indentAt, lineEndOf } from './splice.ts';

/** An older entry for the same grant at the same risk becomes part of the new one. */
export function withAcceptances(config: Source, added: readonly Terms[], stale: Node[]): Source {
  const gone = new Set(stale);
  const entries = added.map((terms) => {
    const older = configIn(config).accepted.filter(
      (old) => !gone.has(old.node) && isAbout(old, terms) && old.risk === terms.risk,
    );
    for (const { node } of older) gone.add(node);
    return { ...terms, rules: unique([...older.flatMap(({ rules }) => rules), ...terms.rules]) };
  });

  const pruned = gone.size > 0 ? edited(config, withoutNodes(config, gone)) : config;
  return withEntries(withVersion(pruned), entries.map(plain));
}

/** Reading the file again after each of hundreds would take long, so one stands in for all. */
function withEntries(config: Source, entries: readonly Plain[]): Source {
  if (entries.length === 0) return config;
  const marked = edited(
    config,
    withAddition(config, { keys: ['accepted'], appends: true, value: 0 }),
  );
  const { text } = marked;
  const standIn = marked.root?.get('accepted')?.items.at(-1)?.span;
  if (!standIn) throw new Refusal('The file has to be repaired first.');

  const lineBreak = lineEndOf(text) + indentAt(text, standIn.start);
  const spelt = entries.map((entry) => JSON.stringify(entry, null, indentStep(marked))).join(',\n');
  return edited(
    config,
    applySplices(text, [{ ...standIn, text: spelt.replaceAll('\n', lineBreak) }]),
  );
}

function withVersion(config: Source): Source {
  if (config.root) return config;
  return edited(config, withAddition(config, { keys: ['version'], value: CONFIG_VERSION }));
}

function plain({ path, text, removed, rules, risk, reason, fingerprint }: Terms): Plain {
  const fields = {
    path,
    removed,
    text,
    rules: rules.length === 1 ? rules[0] : rules,
    risk,
    reason,
  };
  // The round trip drops the fields that are undefined.
  return JSON.parse(JSON.stringify({ ...fields, fingerprint })) as Plain;
}
