// Lets the user tick changes in the editor's own refactor preview.
//
// The preview applies whichever text edits are ticked, but our changes are not independent as text:
// neighbours share a comma, and a guard lies in another list than its grant. So it is given a sheet
// that stands in for each file, and the real edit is made for the ticks, and checked, afterwards.
import { posix } from 'node:path';
import { type Disposable, Range, Uri, WorkspaceEdit, workspace } from 'vscode';

const SCHEME = 'grantwatch-preview';

export interface Choice<T> {
  value: T;
  label: string;
  description: string;
  /** The line above it. */
  heading: string;
  /** The line that goes. Empty if none does. */
  before: string;
  /** The lines that come. */
  after: string[];
}

export interface Sheet<T> {
  /** A name or a path. It must not end as a file does, or the editor checks it as JSON or TOML. */
  title: string;
  heading: string[];
  choices: Choice<T>[];
}

/** A blank line, its heading, and its `before`. */
const LINES_OF_CHOICE = 3;

const textOf = <T>({ heading, choices }: Sheet<T>): string =>
  [...heading, ...choices.flatMap((choice) => ['', choice.heading, choice.before]), ''].join('\n');

/** The choices whose `before` has been replaced. */
function tickedIn<T>(text: string, { heading, choices }: Sheet<T>): T[] {
  const lines = text.split('\n');
  const ticked: T[] = [];
  let at = heading.length - 1;
  for (const { value, before, after } of choices) {
    at += LINES_OF_CHOICE;
    if (lines[at] === before) continue;
    ticked.push(value);
    at += after.length - 1;
  }
  return ticked;
}

function addEdits<T>(edit: WorkspaceEdit, uri: Uri, { heading, choices }: Sheet<T>): void {
  let line = heading.length - 1;
  for (const { label, description, before, after } of choices) {
    line += LINES_OF_CHOICE;
    const range = new Range(line, 0, line, before.length);
    edit.replace(uri, range, after.join('\n'), { label, description, needsConfirmation: true });
  }
}

export class RefactorPreview implements Disposable {
  /** By URI, the text of each sheet that is on show. */
  private readonly texts = new Map<string, string>();
  private previews = 0;
  private readonly subscriptions = [
    workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: (uri) => this.texts.get(uri.toString()),
    }),
    // The editor may close a sheet as soon as it has edited it.
    workspace.onDidChangeTextDocument(({ document }) => {
      const key = document.uri.toString();
      if (this.texts.has(key)) this.texts.set(key, document.getText());
    }),
  ];

  /** What the user ticked and applied. None if they discard the preview. */
  async choose<T>(sheets: readonly Sheet<T>[]): Promise<T[]> {
    this.previews++;
    const shown = sheets.map((sheet, index) => ({ sheet, uri: this.uriOf(sheet.title, index) }));
    const edit = new WorkspaceEdit();
    for (const { sheet, uri } of shown) {
      this.texts.set(uri.toString(), textOf(sheet));
      addEdits(edit, uri, sheet);
    }

    try {
      const isApplied = await workspace.applyEdit(edit);
      if (!isApplied) return [];
      return shown.flatMap(({ sheet, uri }) => tickedIn(this.textAt(uri), sheet));
    } finally {
      for (const { uri } of shown) this.texts.delete(uri.toString());
    }
  }

  dispose(): void {
    for (const each of this.subscriptions) each.dispose();
  }

  private textAt(uri: Uri): string {
    const text = this.texts.get(uri.toString());
    if (text === undefined) throw new Error('the preview has lost its text');
    return text;
  }

  /** The editor shows no diff for a relative path. */
  private uriOf(title: string, index: number): Uri {
    const query = `${this.previews}-${index}`;
    return Uri.from({ scheme: SCHEME, path: posix.join('/', title), query });
  }
}
