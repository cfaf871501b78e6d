// A group that the user has folded stays so, when it comes back and in the next window too.
import { Disposable, type Memento, TreeItemCollapsibleState, type TreeView } from 'vscode';
import type { Row } from './row.ts';

const KEY = 'foldedGroups';

export class Folds implements Disposable {
  private readonly folded: Set<string>;
  private readonly listeners: Disposable;

  constructor(
    view: TreeView<Row>,
    private readonly memory: Memento,
  ) {
    this.folded = new Set(memory.get<string[]>(KEY, []));
    this.listeners = Disposable.from(
      view.onDidCollapseElement(({ element }) => this.onFold(element)),
      view.onDidExpandElement(({ element }) => this.onOpen(element)),
    );
  }

  stateOf({ id, children, expanded }: Row): TreeItemCollapsibleState {
    if (!children) return TreeItemCollapsibleState.None;
    const isOpen = expanded === true && !this.folded.has(id);
    return isOpen ? TreeItemCollapsibleState.Expanded : TreeItemCollapsibleState.Collapsed;
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private onFold({ id, expanded }: Row): void {
    // Such a row never opens by itself.
    if (expanded === undefined) return;
    this.folded.add(id);
    this.store();
  }

  private onOpen({ id }: Row): void {
    if (this.folded.delete(id)) this.store();
  }

  private store(): void {
    void this.memory.update(KEY, [...this.folded]);
  }
}
