import type { Placed } from '../core/agents/locations.ts';
import { Auditor } from '../core/audit/auditor.ts';
import type { AuditInput } from '../core/audit/input.ts';
import { isSameList } from '../core/base/collections.ts';
import { type Steps, finish } from '../core/base/steps.ts';
import { type Machine, type Source, isGeneral } from '../core/model/source.ts';
import type { Audit } from '../core/rules/results.ts';
import { Baselines } from '../workspace/baselines.ts';
import { UserError } from '../workspace/errors.ts';
import { type History, readHistory } from '../workspace/history.ts';
import { Project } from '../workspace/project.ts';
import { RevocationLog } from '../workspace/revocation-log.ts';
import { inSlices } from '../workspace/slices.ts';
import { type Content, readingText } from '../workspace/text-file.ts';
import { withdrawRevoked } from './revoked.ts';

/** What has to be looked at again. Each includes the ones before it. */
export const DEPTHS = ['text', 'baselines', 'git', 'files'] as const;
export type Depth = (typeof DEPTHS)[number];

export const reaches = (depth: Depth, other: Depth): boolean =>
  DEPTHS.indexOf(depth) >= DEPTHS.indexOf(other);

const pathsOf = (files: readonly Placed[]): string[] => files.map(({ path }) => path);

/** What only an editor knows. */
export interface Editor {
  unsavedText: (path: string) => string | undefined;
  /** Git is run only in a workspace that the user trusts. */
  isTrusted: () => boolean;
  settings: () => AuditInput['settings'];
}

/** The audit of one workspace folder, kept up to date at the least cost. */
export class FolderAudit {
  readonly project: Project;
  readonly auditor = new Auditor();
  audit?: Audit;
  /** While a source has unsaved edits, the audit of what the agents read. */
  auditOfDisk?: Audit;
  input?: AuditInput;
  /** The sources as they are on disk, without unsaved edits. */
  saved: Source[] = [];
  /** Sources that apply here, and that no search finds. */
  outlying: Placed[] = [];
  baselines?: Baselines;
  history?: History;
  /** What limits this audit, for the view to say. */
  notes: string[] = [];
  private readonly diskAuditor = new Auditor();
  private gitNotes: string[] = [];
  private readonly onDisk = new Map<string, { content?: Content }>();

  /** With no name, there is no folder open, and only the user's own sources are audited. */
  constructor(
    root: string,
    readonly name: string | undefined,
    machine: Machine,
    private readonly editor: Editor,
  ) {
    this.project = new Project(root, machine);
  }

  /** Has a file read anew. Returns whether it is one of the sources. */
  forget(path: string): boolean {
    if (this.onDisk.delete(path)) return true;
    return this.hasSource(path);
  }

  hasSource(path: string): boolean {
    return this.input?.sources.some((source) => source.path === path) === true;
  }

  /** A file of a general kind that is no source as it is saved, but that an edit can make one. */
  generalFile(path: string): Source | undefined {
    const { personal, discovery } = this.project;
    const isIt = (file: Placed): boolean => file.path === path && isGeneral(file);
    const placed = discovery.files.find(isIt) ?? personal.find(isIt);
    const content = placed && finish(this.savedContentOf(path));
    return placed && content && this.project.parse({ ...placed, ...content }, 'saved');
  }

  async refresh(depth: Depth): Promise<void> {
    const { project } = this;
    if (reaches(depth, 'files')) await this.search();

    const namedBefore = pathsOf(project.included);
    const sources = await inSlices(project.reading(undefined, (path) => this.contentOf(path)));
    const asksGit = reaches(depth, 'git') || !isSameList(namedBefore, pathsOf(project.included));
    if (asksGit) await this.askGit();

    // A file may have been seen without its grant before the revocation was logged.
    const seen = new Set(reaches(depth, 'baselines') ? [] : this.saved);
    this.saved = await inSlices(this.asSaved(sources));

    const log = new RevocationLog(project.machine);
    const revokedIn = this.saved.filter((source) => !seen.has(source) && log.mentions(source.path));
    const faults = withdrawRevoked(revokedIn, log, project.machine);
    if (asksGit || reaches(depth, 'baselines') || revokedIn.length > 0 || !this.baselines) {
      this.baselines = new Baselines(project, this.history);
    }
    faults.push(...this.baselines.faults, ...this.noteFirstSight(this.saved));
    this.notes = [...this.gitNotes, ...faults];

    const compared = await inSlices(this.baselines.comparing(sources));
    this.input = {
      context: project.context,
      sources,
      settings: this.editor.settings(),
      ...compared,
    };
    this.audit = await inSlices(this.auditor.steps(this.input));
    this.auditOfDisk = await inSlices(this.auditingDisk(this.input, this.baselines));
  }

  private *auditingDisk(input: AuditInput, baselines: Baselines): Steps<Audit | undefined> {
    if (isSameList(input.sources, this.saved)) return undefined;
    const compared = yield* baselines.comparing(this.saved);
    return yield* this.diskAuditor.steps({ ...input, sources: this.saved, ...compared });
  }

  private async search(): Promise<void> {
    this.onDisk.clear();
    this.project.refreshContext();
    this.project.searchMachine();
    this.project.personal.push(...this.outlying);
    if (this.name !== undefined) await inSlices(this.project.search());
  }

  private *asSaved(sources: readonly Source[]): Steps<Source[]> {
    const saved: Source[] = [];
    for (const source of sources) {
      if (this.editor.unsavedText(source.path) === undefined) {
        saved.push(source);
      } else {
        const content = yield* this.savedContentOf(source.path);
        if (content) saved.push(yield* this.project.parsing({ ...source, ...content }, 'saved'));
      }
      yield;
    }
    return saved;
  }

  private *contentOf(path: string): Steps<Content | undefined> {
    const text = this.editor.unsavedText(path);
    return text === undefined ? yield* this.savedContentOf(path) : { text };
  }

  private *savedContentOf(path: string): Steps<Content | undefined> {
    // Its entry is made first, so that a change during the reading has the file read anew.
    const entry = this.onDisk.get(path) ?? {};
    this.onDisk.set(path, entry);
    if (!('content' in entry)) entry.content = yield* readingText(path);
    return entry.content;
  }

  private async askGit(): Promise<void> {
    this.history = undefined;
    this.gitNotes = [];
    if (this.name === undefined) return;
    if (!this.editor.isTrusted()) {
      this.gitNotes = ['Changes since the last commit are shown once you trust this workspace.'];
      return;
    }

    try {
      this.history = await readHistory(this.project);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.gitNotes = [`Changes since the last commit cannot be shown: ${error.message}`];
    }
  }

  private noteFirstSight(sources: readonly Source[]): string[] {
    try {
      this.baselines?.noteFirstSight(sources);
      return [];
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return [error.message];
    }
  }
}
