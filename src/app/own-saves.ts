/**
 * Tells which texts on disk came from one open document. With auto-save, the user types on while a
 * save is under way, so the disk is often a few keys behind the document. Texts may be given as
 * hashes.
 */
export class OwnSaves {
  isSaving = false;
  /** The document's text, unless it was only loaded from disk. */
  private edited?: string;
  /** The texts that it has had since a save last ended. */
  private sinceLastSave: string[] = [];
  /** The texts that saves may have written and that were not seen on disk yet, oldest first. */
  private expected: string[] = [];

  noteEdit(text: string): void {
    this.edited = text;
    this.sinceLastSave.push(text);
    if (this.isSaving) this.expected.push(text);
  }

  noteReload(): void {
    this.edited = undefined;
    this.sinceLastSave = [];
    this.isSaving = false;
  }

  noteSaveBegun(): void {
    this.isSaving = true;
    if (this.edited !== undefined) this.expected.push(this.edited);
  }

  /** A save without formatting is not announced, so only the disk says what it wrote. */
  noteSaveEnded(onDisk: string): void {
    this.isSaving = false;
    if (this.sinceLastSave.includes(onDisk)) this.expected.push(onDisk);
    this.sinceLastSave = this.edited === undefined ? [] : [this.edited];
  }

  /** Whether a new text on disk is the document's. An older save that comes back later is not. */
  claims(onDisk: string): boolean {
    const index = this.expected.indexOf(onDisk);
    if (index >= 0) {
      this.expected = this.expected.slice(index);
      return true;
    }

    if (!this.isSaving) this.expected = [];
    return onDisk === this.edited;
  }
}
