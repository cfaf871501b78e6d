// The group of the Audit view for what only unsaved edits have taken away.
import { onlyOnDisk } from '../app/unsaved.ts';
import { START } from '../core/formats/tree.ts';
import type { Finding, RatedGrant } from '../core/rules/results.ts';
import type { Audits } from './audits.ts';
import { type Row, worstOf } from './row.ts';

export function unsavedRows(audits: Audits): Row[] {
  const { grants, problems } = onlyOnDisk(audits.folders);
  const rowOf = (item: RatedGrant | Finding, label: string): Row => ({
    id: `unsaved ${item.source.path} ${item.span.start} ${label}`,
    label,
    description: audits.labelOf(item),
    risk: item.risk,
    hover: [label, `${item.source.agent.name} reads the disk, so this counts until you save.`],
    // The editor's text does not have the entry.
    spot: { source: item.source, span: START },
    grants: [],
  });

  const listed = new Set<unknown>(grants.map(({ grant }) => grant));
  const others = problems.map(([lead]) => lead).filter(({ grant }) => !listed.has(grant));
  const rows = [
    ...grants.map((rated) => rowOf(rated, rated.grant.text)),
    ...others.map((finding) => rowOf(finding, finding.title)),
  ];
  if (rows.length === 0) return [];

  const group: Row = {
    id: 'unsaved',
    label: 'Still on disk until you save',
    description: String(rows.length),
    icon: 'save',
    risk: worstOf(rows),
    expanded: true,
    children: () => rows,
    grants: [],
  };
  return [group];
}
