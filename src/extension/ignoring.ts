import { window } from 'vscode';
import { ignoresAddedBy } from '../app/own-ignores.ts';
import type { Opener } from '../core/fixes/guard.ts';
import { ignoring } from '../core/fixes/offers.ts';
import { type Source, readSource } from '../core/model/source.ts';
import type { Problem } from '../core/rules/results.ts';
import { readText } from '../workspace/text-file.ts';
import type { Audits } from './audits.ts';
import type { Notices } from './notices.ts';
import { unsavedText } from './open-documents.ts';
import type { Revoking } from './revoking.ts';

/** Opens the other files of a source's folder, as the editor has them. */
export function openerBeside(source: Source, audits: Audits): Opener {
  return (path) => {
    const project = audits.folderOf(source)?.project;
    const placed = project?.locations.identify(project.root, path);
    if (!placed) return undefined;
    const text = unsavedText(path) ?? readText(path)?.text ?? '';
    return readSource({ ...placed, text });
  };
}

const askForReason = (): Thenable<string | undefined> =>
  window.showInputBox({
    title: 'Why is this acceptable?',
    validateInput: (text) => (text.trim() ? undefined : 'A reason is needed.'),
  });

/** Lists a problem under `ignore`, with the user's reason. */
export class Ignoring {
  constructor(
    private readonly audits: Audits,
    private readonly revoking: Revoking,
    private readonly notices: Notices,
  ) {}

  /** From a menu, the editor passes the selected rows as `given`. */
  async ignore(problem: Problem | undefined, given?: unknown): Promise<void> {
    if (!problem) return;
    const reason = typeof given === 'string' ? given : await askForReason();
    if (!reason) return;

    const [{ source, rule }] = problem;
    const root = this.audits.folderOf(source)?.project.root ?? '';
    const fix = ignoring(problem, reason, root, openerBeside(source, this.audits));
    await this.audits.whileIgnoring(ignoresAddedBy(fix), () => this.revoking.apply([fix]));
    if (rule === 'widened') {
      void this.notices.inform(
        'A change cannot hide itself, so a widening stays in view until it is committed or marked as reviewed.',
      );
    }
  }
}
