import { setImmediate as breathe } from 'node:timers/promises';
import { type Disposable, EventEmitter, workspace } from 'vscode';
import { type Activity, activityOf } from '../app/activity.ts';
import type { FolderAudit } from '../app/folder-audit.ts';
import {
  type Usage,
  type UsageGrant,
  agentsWithUserGrants,
  readPast,
  usageOf,
} from '../app/usage.ts';
import { contains } from '../core/base/paths.ts';
import type { RatedGrant } from '../core/rules/results.ts';
import type { Past } from '../core/usage/tally.ts';
import { causeOf } from '../workspace/errors.ts';
import { inSlices } from '../workspace/slices.ts';
import type { Audits } from './audits.ts';
import { CONSENT_SETTING, consent } from './history-consent.ts';
import { withQuietProgress } from './progress.ts';
import { keyOf } from './row.ts';
import { useInFull } from './use-wording.ts';

/** The grants are counted again once the typing has paused. */
const PAUSE_MS = 1000;
/** A reading serves this long, unless the user asks for a new one. */
const FRESH_MS = 10 * 60_000;
const READING = "Reading the agents' histories";

interface Reading {
  past: Promise<Past>;
  /** The agents whose calls in other projects it has too. */
  everywhere: string[];
}

/**
 * What the agents' histories say of today's grants. Nothing is read until the user has agreed and
 * something shows it. The calls are kept in memory, so an edit of a rule reads no file.
 */
export class Histories implements Disposable {
  activity?: Activity;
  /** Why there is no `activity`, if counting failed. */
  failure?: string;
  private uses = new Map<string, UsageGrant>();
  private readonly readings = new Map<FolderAudit, Reading>();
  private readAt = 0;
  private reading = new AbortController();
  private counting = Promise.resolve();
  /** A count has yet to begin, and will see whatever changes until then. */
  private isQueued = false;
  private timer?: NodeJS.Timeout;
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly subscriptions: Disposable[];

  constructor(private readonly audits: Audits) {
    this.subscriptions = [
      this.changed,
      audits.onDidChange(() => this.countSoon()),
      workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration(CONSENT_SETTING)) this.followConsent();
      }),
    ];
  }

  useOf(rated: RatedGrant): UsageGrant | undefined {
    return this.uses.get(keyOf(rated));
  }

  /** Differs whenever a row would say something else. */
  get wording(): string {
    return [...this.uses].map(([key, use]) => `${key} ${useInFull(use)}`).join('\n');
  }

  /** Resolves once the counts rest on a recent reading. */
  ensureFresh(): Promise<void> {
    return Date.now() - this.readAt > FRESH_MS ? this.reread() : this.counting;
  }

  reread(): Promise<void> {
    if (consent() !== 'yes') return Promise.resolve();
    this.readings.clear();
    this.readAt = Date.now();
    return this.count();
  }

  /** The calls that a folder's grants are judged on. Not masked. Undefined without consent. */
  async pastOf(folder: FolderAudit): Promise<Past | undefined> {
    if (consent() !== 'yes') return undefined;
    const own = this.audits.grants.filter(({ source }) => this.audits.folderOf(source) === folder);
    const everywhere = agentsWithUserGrants(own, folder.project.root);
    const known = this.readings.get(folder);
    if (known && everywhere.every((agent) => known.everywhere.includes(agent))) return known.past;

    const past = readPast(folder.project, { everywhere, signal: this.reading.signal });
    this.readings.set(folder, { past, everywhere });
    return past;
  }

  dispose(): void {
    this.forget();
    for (const each of this.subscriptions) each.dispose();
  }

  private followConsent(): void {
    if (consent() !== 'yes') this.forget();
    this.changed.fire();
  }

  private forget(): void {
    clearTimeout(this.timer);
    this.reading.abort();
    this.reading = new AbortController();
    this.readings.clear();
    this.readAt = 0;
    this.uses = new Map();
    this.activity = undefined;
    this.failure = undefined;
  }

  private countSoon(): void {
    clearTimeout(this.timer);
    if (this.readAt > 0) this.timer = setTimeout(() => void this.count(), PAUSE_MS);
  }

  private count(): Promise<void> {
    const count = (): Promise<void> => withQuietProgress(READING, () => this.countNow());
    if (!this.isQueued) this.counting = this.counting.then(count);
    this.isQueued = true;
    return this.counting;
  }

  private async countNow(): Promise<void> {
    this.isQueued = false;
    const { signal } = this.reading;
    try {
      const reports = await this.reports();
      if (reports.length === 0) return;
      const activity = await inSlices(activityOf(reports));
      // The views draw in a turn of their own.
      await breathe();
      if (signal.aborted) return;

      const counted = reports.flatMap(({ grants }) => grants).filter(({ basis }) => basis);
      this.uses = new Map(counted.map((rated) => [keyOf(rated), rated]));
      this.activity = activity;
      this.failure = undefined;
    } catch (error) {
      if (signal.aborted) return;
      this.uses = new Map();
      this.activity = undefined;
      this.failure = causeOf(error);
    }
    this.changed.fire();
  }

  private async reports(): Promise<Usage[]> {
    const { folders, grants } = this.audits;
    const shown = new Set(grants.map(({ grant }) => grant));
    const audited = folders.map((folder) => ({ folder, input: folder.input, audit: folder.audit }));

    const reports: Usage[] = [];
    for (const { folder, input, audit } of audited) {
      const past = await this.pastOf(folder);
      if (!past || !input || !audit) continue;
      const report = await inSlices(usageOf(past, input, audit.grants));

      // Every folder's audit has the user's own grants, and an outer one has an inner one's calls.
      reports.push({
        ...report,
        grants: report.grants.filter(({ grant }) => shown.has(grant)),
        calls: isNested(folder, folders) ? [] : report.calls,
      });
    }
    return reports;
  }
}

const isNested = (folder: FolderAudit, folders: readonly FolderAudit[]): boolean =>
  folders.some((other) => other !== folder && contains(other.project.root, folder.project.root));
