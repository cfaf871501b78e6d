// `.claude/launch.json` names the servers that the desktop app starts for a preview.
import { type Node, valuesOf } from '../../formats/tree.ts';
import type { Reading } from '../../model/reading.ts';
import { quote } from '../../shell/quote.ts';
import { readSecrets } from '../servers.ts';

export function readLaunchFile<R>(root: Node, reading: Reading<R>): void {
  for (const entry of root.get('configurations')?.items ?? []) {
    readSecrets(entry.get('env'), 'env of a preview server', reading);
    const start = entry.get('runtimeExecutable') ?? entry.get('program');
    if (!start?.string) continue;

    // A `program` alone is a script for Node.js.
    const runtime = entry.get('runtimeExecutable')?.string ?? 'node';
    const rest = ['runtimeArgs', 'program', 'args'].flatMap((key) => valuesOf(entry.get(key)));
    const command = [runtime, ...rest].map(quote).join(' ');
    const how = { startedBy: 'the desktop app', occasion: 'for a preview' };
    reading.with({ span: start.label }).program(entry, 'preview server', command, how);
  }
}
