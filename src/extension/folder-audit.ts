import { workspace } from 'vscode';
import { type AuditInput, Auditor } from '../core/audit/auditor.ts';
import type { Steps } from '../core/base/steps.ts';
import type { Machine, Source } from '../core/model/source.ts';
import type { Audit } from '../core/rules/results.ts';
import { Baselines } from '../workspace/baselines.ts';
import { UserError } from '../workspace/errors.ts';
import { type History, readHistory } from '../workspace/history.ts';
import { Project } from '../workspace/project.ts';
import { inSlices } from '../workspace/slices.ts';
import { type Content, readText } from '../workspace/text-file.ts';
import { unsavedText } from './open-documents.ts';
import { settings } from './settings.ts';

/** What has to be looked at again. Each includes the ones before it. */
export const DEPTHS = ['text', 'baselines', 'git', 'files'] as const;
export type Depth = (typeof DEPTHS)[number];

/** The audit of one workspace folder, kept up to date at the least cost. */
export class FolderAudit {
  readonly project: Project;
  readonly auditor = new Auditor();
  audit?: Audit;
  input?: AuditInput;
  /** The sources as they are on disk, without unsaved edits. */
  saved: Source[] = [];
  baselines?: Baselines;
  history?: History;
  /** What limits this audit, for the view to say. */
  notes: string[] = [];
  private gitNote?: string;
  private readonly onDisk = new Map<string, Content | undefined>();

  /** With no name, there is no folder open, and only the user's own sources are audited. */
  constructor(
    root: string,
    readonly name: string | undefined,
    machine: Machine,
  ) {
    this.project = new Project(root, machine);
  }

  /** Has a file read anew. Returns whether it is one of the sources. */
  forget(path: string): boolean {
    return (
      this.onDisk.delete(path) ||
      this.input?.sources.some((source) => source.path === path) === true
    );
  }

  async refresh(depth: Depth): Promise<void> {
    const { project } = this;
    const reaches = (other: Depth): boolean => DEPTHS.indexOf(depth) >= DEPTHS.indexOf(other);
    if (reaches('files')) {
      this.onDisk.clear();
      project.refreshContext();
      project.searchMachine();
      if (this.name !== undefined) await inSlices(project.search());
    }
    if (reaches('git')) await this.askGit();
    if (reaches('baselines') || !this.baselines) {
      this.baselines = new Baselines(project, this.history);
    }

    const sources = await inSlices(project.reading(undefined, (path) => this.contentOf(path)));
    this.saved = await inSlices(this.asSaved(sources));
    this.notes = [
      ...(this.gitNote ? [this.gitNote] : []),
      ...this.baselines.faults,
      ...this.noteFirstSight(this.saved),
    ];
    this.input = {
      context: project.context,
      sources,
      settings: settings(),
      ...(await inSlices(this.baselines.comparing(sources))),
    };
    this.audit = await inSlices(this.auditor.steps(this.input));
  }

  private *asSaved(sources: readonly Source[]): Steps<Source[]> {
    const saved: Source[] = [];
    for (const source of sources) {
      const content =
        unsavedText(source.path) === undefined ? source : this.savedContentOf(source.path);
      if (content) {
        saved.push(
          content === source
            ? source
            : yield* this.project.parsing({ ...source, ...content }, 'saved'),
        );
      }
      yield;
    }
    return saved;
  }

  private contentOf(path: string): Content | undefined {
    const text = unsavedText(path);
    return text === undefined ? this.savedContentOf(path) : { text };
  }

  private savedContentOf(path: string): Content | undefined {
    if (!this.onDisk.has(path)) this.onDisk.set(path, readText(path));
    return this.onDisk.get(path);
  }

  private async askGit(): Promise<void> {
    [this.history, this.gitNote] = [undefined, undefined];
    if (this.name === undefined) return;
    if (!workspace.isTrusted) {
      this.gitNote = 'Changes since the last commit are shown once you trust this workspace.';
    } else {
      try {
        this.history = await readHistory(this.project);
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        this.gitNote = `Changes since the last commit cannot be shown: ${error.message}`;
      }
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
