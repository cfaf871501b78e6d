// Finds and streams the agents' own records of their sessions.
import { statSync } from 'node:fs';
import {
  type HistoryFormat,
  type LineReader,
  TornLine,
  Transcript,
} from '../core/agents/transcript.ts';
import type { Steps } from '../core/base/steps.ts';
import { BadEvent } from '../core/calls/call.ts';
import type { Machine } from '../core/model/source.ts';
import type { Gap } from '../core/usage/gap.ts';
import { type PastCall, PastCalls } from '../core/usage/past-call.ts';
import { batchesOfRows, lastWriteTo } from './database-lines.ts';
import { causeOf, codeOf } from './errors.ts';
import { expand } from './expand.ts';
import { batchesOf } from './lines.ts';
import { inSlices } from './slices.ts';
import { DatabaseFault } from './sqlite.ts';
import { readText } from './text-file.ts';

export type OnProgress = (bytesRead: number, totalBytes: number) => void;

export interface HistoryQuery {
  formats: readonly HistoryFormat[];
  machine: Machine;
  from: number;
  /** Whether the sessions that this agent started in this folder are wanted. */
  wants: (agent: string, start: string) => boolean;
  onProgress?: OnProgress;
  signal?: AbortSignal;
}

interface HistoryFile {
  format: HistoryFormat;
  path: string;
  bytes: number;
}

/** The calls are oldest first. */
export async function readHistories(
  query: HistoryQuery,
): Promise<{ calls: PastCall[]; gaps: Gap[] }> {
  const gaps: Gap[] = [];
  const files = await inSlices(findFiles(query, gaps));
  const totalBytes = files.reduce((sum, { bytes }) => sum + bytes, 0);
  const byAgent = new Map(query.formats.map(({ agent }) => [agent, new PastCalls(agent)]));

  let done = 0;
  for (const file of files) {
    const reading = new FileReading(file, query);
    await reading.run((bytes) => query.onProgress?.(done + bytes, totalBytes));
    done += file.bytes;
    if (!reading.isWanted()) continue;

    byAgent.get(file.format.agent)?.add(reading.transcript);
    gaps.push(...reading.gaps());
  }

  const calls = [...byAgent.values()].flatMap((each) => each.since(query.from));
  return { calls: calls.sort((a, b) => a.time - b.time), gaps };
}

/** Adds to `gaps` what cannot be opened. A file from before the window has no call within it. */
function* findFiles({ formats, machine, from }: HistoryQuery, gaps: Gap[]): Steps<HistoryFile[]> {
  const files: HistoryFile[] = [];
  for (const format of formats) {
    const { agent } = format;
    const closed = new Set<string>();
    for (const path of yield* expanding(format.files(machine))) {
      try {
        const stats = statSync(path);
        const lastWrite = format.query ? lastWriteTo(path) : stats.mtimeMs;
        if (lastWrite < from || !stats.isFile()) continue;
        if (path.endsWith('.zst')) gaps.push({ agent, path, cause: 'compressed' });
        else files.push({ format, path, bytes: stats.size });
      } catch (error) {
        // A folder that cannot be listed comes back with the rest of its pattern.
        const [named = path] = path.split('/*');
        if (!closed.has(named)) gaps.push({ agent, path: named, ...unreadable(error) });
        closed.add(named);
      }
      yield;
    }
  }
  return files;
}

/** As `expand`, with a pause for each folder. */
function* expanding(patterns: readonly string[], found: string[] = []): Steps<string[]> {
  for (const pattern of patterns) {
    const wildAt = pattern.indexOf('/*/');
    const folders = wildAt < 0 ? [] : expand(pattern.slice(0, wildAt + 2));
    if (wildAt < 0 || folders.some((folder) => folder.endsWith('/*'))) {
      for (const path of expand(pattern)) found.push(path);
    } else {
      const rest = pattern.slice(wildAt + 2);
      yield* expanding(
        folders.map((folder) => folder + rest),
        found,
      );
    }
    yield;
  }
  return found;
}

const unreadable = (error: unknown): Pick<Gap, 'cause' | 'detail'> => ({
  cause: 'unreadable',
  detail: causeOf(error),
});

type Skipped = Omit<Gap, 'agent' | 'path' | 'start'>;

/** Feeds one file to its agent's reader, and counts the lines that are of no use. */
class FileReading {
  readonly transcript: Transcript;
  private readonly reader: LineReader;
  private readonly skipped = new Map<Gap['cause'], Skipped>();
  private lineNumber = 0;

  constructor(
    private readonly file: HistoryFile,
    private readonly query: HistoryQuery,
  ) {
    const folderFile = file.format.folderFile?.(file.path);
    const folderText = folderFile === undefined ? undefined : readText(folderFile)?.text;
    this.transcript = new Transcript(file.path, query.machine);
    this.reader = file.format.reader(this.transcript, folderText);
  }

  /** True until the file turns out to be another project's. */
  isWanted(): boolean {
    const { start } = this.transcript;
    return start === undefined || this.query.wants(this.file.format.agent, start);
  }

  async run(onProgress: (bytesRead: number) => void): Promise<void> {
    const { path, format } = this.file;
    const batches = format.query
      ? batchesOfRows(path, format.query, this.query.from)
      : batchesOf(path, path.endsWith('.json'));
    let bytesRead = 0;
    try {
      for await (const { lines, bytes } of batches) {
        if (!this.isWanted()) return;
        await inSlices(this.reading(lines));
        bytesRead += bytes;
        onProgress(bytesRead);
        if (this.query.signal?.aborted) break;
      }
    } catch (error) {
      if (codeOf(error) === '' && !(error instanceof DatabaseFault)) throw error;
      this.skipped.set('unreadable', unreadable(error));
    }
    this.query.signal?.throwIfAborted();
    if (format.query) this.dropUnwanted();
    this.end();
  }

  gaps(): Gap[] {
    const where = { agent: this.file.format.agent, path: this.file.path };
    const { start } = this.transcript;
    return [...this.skipped.values()].map((skipped) => ({ ...where, start, ...skipped }));
  }

  private *reading(lines: Iterable<string | undefined>): Steps<void> {
    for (const line of lines) {
      this.read(line);
      yield;
    }
  }

  private read(line: string | undefined): void {
    this.lineNumber++;
    const text = line?.trim();
    if (text === undefined) this.skip('too-long', this.lineNumber);
    else if (text.startsWith('{') && text.endsWith('}')) this.readRecord(text);
    else if (text !== '') this.skip('torn', this.lineNumber);
  }

  private readRecord(text: string): void {
    try {
      this.reader.read(text);
    } catch (error) {
      if (error instanceof TornLine) this.skip('torn', this.lineNumber);
      else if (error instanceof BadEvent) this.skip('unknown-format', this.lineNumber);
      else throw error;
    }
  }

  /** A database holds the sessions of every project. */
  private dropUnwanted(): void {
    const { calls } = this.transcript;
    for (const [id, { cwd }] of calls) {
      if (!this.query.wants(this.file.format.agent, cwd)) calls.delete(id);
    }
  }

  /** A model may send input that makes no sense. If the agent ran it, the fault is ours. */
  private end(): void {
    for (const { actions, ending } of this.transcript.calls.values()) {
      if (!actions && ending.outcome === 'ran') this.skip('unknown-format');
    }
  }

  private skip(cause: Gap['cause'], line?: number): void {
    const known = this.skipped.get(cause) ?? { cause, line };
    this.skipped.set(cause, { ...known, lines: (known.lines ?? 0) + 1 });
  }
}
