// Records protections in our own settings. It adds and tightens, and never takes one back.
import { CONFIG_VERSION, configIn } from '../agents/grantwatch/config.ts';
import { edited } from '../fixes/fix.ts';
import { withAddition } from '../fixes/insertion.ts';
import { literal } from '../fixes/literal.ts';
import { type Splice, applySplices } from '../fixes/splice.ts';
import type { Node } from '../formats/tree.ts';
import type { Source } from '../model/source.ts';

export function withProtections(config: Source, names: readonly string[], refuse: boolean): Source {
  let current = config;
  for (const name of names) {
    if (!configIn(current).protections.some((each) => each.name === name)) {
      current = withName(current, name);
    }
    if (refuse) current = refusing(current, name);
  }
  return current;
}

function withName(config: Source, name: string): Source {
  const version = { keys: ['version'], value: CONFIG_VERSION };
  const started = config.root ? config : edited(config, withAddition(config, version));
  return edited(
    started,
    withAddition(started, { keys: ['protections'], appends: true, value: name }),
  );
}

function refusing(config: Source, name: string): Source {
  const entries = config.root?.get('protections')?.items ?? [];
  const named = entries.filter((entry) => (entry.get('name') ?? entry).string === name);
  const splices = named.map((entry) => refusalOf(entry, name, config));
  return edited(config, applySplices(config.text, splices));
}

function refusalOf(entry: Node, name: string, config: Source): Splice {
  const decision = entry.get('decision');
  if (decision) return { ...decision.span, text: '"deny"' };

  const end = entry.get('name')?.span.end;
  if (end !== undefined) return { start: end, end, text: ', "decision": "deny"' };
  return { ...entry.span, text: literal({ name, decision: 'deny' }, config) };
}
