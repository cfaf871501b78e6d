// The sources as they would be after some fixes. Each step of making safe starts from the draft of
// the one before, so that all of them come to one edit a file.
import { Auditor } from '../../core/audit/auditor.ts';
import type { AuditInput } from '../../core/audit/input.ts';
import type { Steps } from '../../core/base/steps.ts';
import { type Fix, edited } from '../../core/fixes/fix.ts';
import type { Source } from '../../core/model/source.ts';
import type { Audit } from '../../core/rules/results.ts';
import { realPath } from '../../workspace/machine.ts';

/** One file's way from the disk to the draft. A file that is yet to be made starts empty. */
export interface Rewrite {
  source: Source;
  text: string;
}

export class Draft {
  private constructor(
    readonly input: AuditInput,
    readonly audit: Audit,
    /** By path, the files that a fix has touched, as they are on disk. */
    private readonly originals: ReadonlyMap<string, Source>,
    private readonly auditor: Auditor,
  ) {}

  /** What changed since a baseline plays no part in it. */
  static *of({ context, sources, settings, unreviewed }: AuditInput): Steps<Draft> {
    const input = { context, sources, settings, unreviewed };
    const auditor = new Auditor();
    return new Draft(input, yield* auditor.steps(input), new Map(), auditor);
  }

  /** A file that a link gives several names changes under all of them. */
  *with(fixes: readonly Fix[]): Steps<Draft> {
    if (fixes.length === 0) return this;
    const texts = new Map(fixes.map(({ source, text }) => [realPath(source.path), text]));
    const known = new Set(this.input.sources.map(({ path }) => path));
    const added = fixes.map(({ source }) => source).filter(({ path }) => !known.has(path));

    const originals = new Map(this.originals);
    const sources = [...this.input.sources, ...added].map((source) => {
      const text = texts.get(realPath(source.path));
      if (text === undefined) return source;
      if (!originals.has(source.path)) originals.set(source.path, source);
      return edited(source, text);
    });
    const input = { ...this.input, sources };
    return new Draft(input, yield* this.auditor.steps(input), originals, this.auditor);
  }

  /** The source as it is on disk. */
  originalOf(source: Source): Source {
    return this.originals.get(source.path) ?? source;
  }

  get rewrites(): Rewrite[] {
    return this.input.sources
      .map((source) => ({ source: this.originalOf(source), text: source.text }))
      .filter(({ source, text }) => source.text !== text);
  }
}
