import { existsSync } from 'node:fs';
import { type Disposable, EventEmitter, Range, Uri, window, workspace } from 'vscode';
import { linesOf } from '../core/model/located.ts';
import { type Source, type Spot, isDatabase } from '../core/model/source.ts';
import { hideSecrets } from '../core/secrets/mask.ts';
import type { Audits } from './audits.ts';
import { documentOf } from './open-documents.ts';

const SCHEME = 'grantwatch';

export function rangeOf({ source, span }: Spot): Range {
  const start = linesOf(source).at(span.start);
  const end = linesOf(source).at(span.end);
  return new Range(start.line - 1, start.column - 1, end.line - 1, end.column - 1);
}

/**
 * Opens sources. What has no text on disk, such as a database or a deleted file, is shown as a
 * read-only document.
 */
export class Documents implements Disposable {
  private readonly texts = new Map<string, string>();
  private readonly changed = new EventEmitter<Uri>();
  private readonly subscriptions: Disposable[];

  constructor(audits: Audits) {
    this.subscriptions = [
      this.changed,
      workspace.registerTextDocumentContentProvider(SCHEME, {
        onDidChange: this.changed.event,
        provideTextDocumentContent: (uri) => this.texts.get(uri.toString()),
      }),
      audits.onDidChange(() =>
        audits.sources.filter(isDatabase).forEach((source) => this.uriOf(source)),
      ),
    ];
  }

  uriOf(source: Source): Uri {
    if (isDatabase(source)) return this.readOnly(`${source.path}.json`, 'approvals', source.text);
    if (!existsSync(source.path)) {
      return this.readOnly(source.path, 'deleted', hideSecrets(source.text));
    }
    return documentOf(source.path)?.uri ?? Uri.file(source.path);
  }

  readOnly(path: string, version: string, text: string): Uri {
    const uri = Uri.file(path).with({ scheme: SCHEME, query: version });
    const old = this.texts.get(uri.toString());
    this.texts.set(uri.toString(), text);
    if (old !== undefined && old !== text) this.changed.fire(uri);
    return uri;
  }

  open = async (spot: Spot): Promise<void> => {
    await window.showTextDocument(this.uriOf(spot.source), {
      selection: rangeOf(spot),
      preview: true,
    });
  };

  dispose(): void {
    for (const each of this.subscriptions) each.dispose();
  }
}
