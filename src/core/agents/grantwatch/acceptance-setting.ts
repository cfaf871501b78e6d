// The key `accepted` of our settings: findings that a person has agreed to, one subject an entry.
import { type Risk, atLeast, risks } from '../../base/risk.ts';
import { type Node, type Span, valuesOf } from '../../formats/tree.ts';
import { type RuleId, RULE_IDS } from '../../model/rule-ids.ts';
import type { Source } from '../../model/source.ts';
import type { Setting } from './settings.ts';
import { type Shape, nonBlankText, oneOf, oneOrMore, table, text } from './shape.ts';

/** What a finding is about, in terms that do not change when lines move. All of it is masked. */
export interface Matter {
  path: string;
  /** The grant, or the finding's title where it has none. */
  text?: string;
  /** The guard or setting that is gone. */
  removed?: string;
  /** Tells grants apart that read alike, such as one server with two environments. */
  fingerprint?: string;
}

export interface Terms extends Matter {
  rules: RuleId[];
  /** The worst that is accepted. */
  risk: Risk;
  reason: string;
}

export interface Acceptance extends Terms {
  source: Source;
  node: Node;
  span: Span;
}

export const accepted: Setting<Acceptance> = {
  description: 'Findings that a person has accepted. `grantwatch accept` and `init` write them.',
  loosened: 'scan and the commit hook no longer fail on this',
  projectOnly: true,
  shape,
  read: (node, source) => ({ ...termsIn(node), source, node, span: node.span }),
  show: (entry) => `${describeMatter(termsIn(entry))} in ${termsIn(entry).path}`,
  covers(entry, other) {
    const [wider, terms] = [termsIn(entry), termsIn(other)];
    const hasRules = terms.rules.every((rule) => wider.rules.includes(rule));
    return isAbout(wider, terms) && hasRules && atLeast(wider.risk, terms.risk);
  },
};

/** An entry with no fingerprint, as one writes by hand, goes by the text alone. */
export const isAbout = (entry: Matter, matter: Matter): boolean =>
  entry.path === matter.path &&
  entry.text === matter.text &&
  entry.removed === matter.removed &&
  (entry.fingerprint === undefined || entry.fingerprint === matter.fingerprint);

export function describeMatter({ text: present = '', removed }: Matter): string {
  if (removed === undefined) return present;
  return present === '' ? `the removal of ${removed}` : `${removed} -> ${present}`;
}

export function termsIn(entry: Node): Terms {
  return {
    path: entry.get('path')?.string ?? '',
    text: entry.get('text')?.string,
    removed: entry.get('removed')?.string,
    fingerprint: entry.get('fingerprint')?.string,
    rules: valuesOf(entry.get('rules')) as RuleId[],
    risk: entry.get('risk')?.string as Risk,
    reason: entry.get('reason')?.string ?? '',
  };
}

function shape(): Shape {
  const needs = (what: string): string => `each entry of accepted needs ${what}`;
  const fields = table({
    path: { shape: nonBlankText, description: 'One file. No glob.', ifMissing: needs('a path') },
    text: { shape: text, description: 'The grant, as reports show it.' },
    removed: { shape: text, description: 'The guard or setting that is gone.' },
    rules: { shape: oneOrMore(oneOf('rule', RULE_IDS)), ifMissing: needs('rules') },
    risk: {
      shape: oneOf('risk', risks),
      description: 'The worst risk that is accepted.',
      ifMissing: needs('a risk'),
    },
    reason: {
      shape: nonBlankText,
      description: 'Why this is acceptable. The reviewer is shown it.',
      ifMissing: needs('a reason'),
    },
    fingerprint: { shape: text, description: 'Tells grants apart that read alike.' },
  });

  return {
    schema: { ...fields.schema, anyOf: [{ required: ['text'] }, { required: ['removed'] }] },
    check(node) {
      const complaints = fields.check(node);
      if (complaints.length > 0 || node.get('text') || node.get('removed')) return complaints;
      return [{ node, message: needs('a text') }];
    },
  };
}
