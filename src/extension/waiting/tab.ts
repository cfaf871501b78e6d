import { TabInputText, type Uri, window } from 'vscode';
import type { Documents } from '../documents.ts';
import type { HeldCall } from './calls.ts';
import { reasonOf, visible } from './wording.ts';

const closeTabsOf = (uri: Uri): Thenable<boolean> =>
  window.tabGroups.close(
    window.tabGroups.all
      .flatMap(({ tabs }) => tabs)
      .filter(
        ({ input }) => input instanceof TabInputText && input.uri.toString() === uri.toString(),
      ),
    true,
  );

/** Shows a long call where there is more room than in the side bar, until it is settled. */
export async function openInTab(documents: Documents, call: HeldCall): Promise<void> {
  const { agent, folder, risk, text } = call.question;
  const { heading, items } = reasonOf(call.question);
  const lines = [
    `${agent} wants to do this in ${folder}`,
    `${risk} risk: ${heading}`,
    ...items.map((item) => `  • ${item}`),
    '',
    text,
  ];
  const uri = documents.readOnly(`/Call of ${agent}.diff`, call.id, visible(lines.join('\n')));
  await window.showTextDocument(uri, { preserveFocus: true, preview: false });
  void call.gone.then(() => closeTabsOf(uri));
}
