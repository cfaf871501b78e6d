import { type QuickPickItem, QuickPickItemKind, ThemeIcon, window } from 'vscode';
import { explain, withOpenWorkspace } from '../app/explain.ts';
import type { FolderAudit } from '../app/folder-audit.ts';
import { folderAt } from '../app/many-folders.ts';
import type { Answer, Explanation } from '../core/audit/explain.ts';
import { SHELL_PROMPT, type Unclear, actionOfTyped } from '../core/audit/typed-action.ts';
import type { Risk } from '../core/base/risk.ts';
import { clip } from '../core/base/wording.ts';
import type { Action } from '../core/model/action.ts';
import { verdictInWords } from '../core/model/agent.ts';
import { whereOf } from '../core/model/located.ts';
import type { Spot } from '../core/model/source.ts';
import { mask } from '../core/secrets/mask.ts';
import type { Audits } from './audits.ts';
import type { Documents } from './documents.ts';
import { pathOf, workspaceFilePath } from './open-documents.ts';
import { withoutIcons } from './plain-text.ts';

interface Question {
  text: string;
  folder: FolderAudit | undefined;
}

interface Item extends QuickPickItem {
  /** What Enter opens. */
  spot?: Spot;
  /** What Enter asks in place of the present question. */
  instead?: Question;
}

const TITLE = 'Would This Run?';
/** The rows for the reading and for the risk come before it. */
const FIRST_ANSWER = 2;

const VERDICT_ICONS = { allow: 'play', ask: 'question', deny: 'circle-slash' };
const RISK_ICONS: Record<Risk, string> = {
  high: 'error',
  medium: 'warning',
  low: 'check',
  safe: 'check',
};
const KINDS: Record<Action['kind'], { name: string; icon: string; hint: string }> = {
  shell: { name: 'Shell command', icon: 'terminal', hint: 'Add a command, as in Bash(git push)' },
  read: { name: 'Read the file', icon: 'file', hint: 'Add a path, as in read .env' },
  edit: { name: 'Edit the file', icon: 'edit', hint: 'Add a path, as in edit src/main.ts' },
  fetch: { name: 'Fetch the URL', icon: 'globe', hint: 'Add a URL, as in fetch example.com' },
  mcp: {
    name: 'MCP tool',
    icon: 'plug',
    hint: 'Name a server and one tool, as in mcp github delete_repo',
  },
};

const shown = (text: string): string => withoutIcons(clip(mask(text), 200));

function item(icon: string, label: string, more?: Partial<Item>): Item {
  return { label, iconPath: new ThemeIcon(icon), alwaysShow: true, ...more };
}

function subjectOf(action: Action): string {
  switch (action.kind) {
    case 'shell':
      return action.command;
    case 'fetch':
      return action.url;
    case 'mcp':
      return `${action.tool} of the server ${action.server}`;
    default:
      return action.path;
  }
}

function readingItem(action: Action): Item {
  const { name, icon } = KINDS[action.kind];
  return item(icon, `${name}: ${shown(subjectOf(action))}`);
}

function unclearItem(unclear: Unclear): Item {
  if (unclear.kind === 'incomplete') return item('info', KINDS[unclear.wanted].hint);
  return item('info', `No answer for the tool ${shown(unclear.tool)}`, {
    detail: 'Ask about a command, a file, a URL or an MCP tool.',
  });
}

function explanationItems({ risk, reasons, answers }: Explanation): Item[] {
  const description = withoutIcons(reasons.join('; '));
  return [item(RISK_ICONS[risk], `Risk: ${risk}`, { description }), ...answers.map(answerItem)];
}

function answerItem(answer: Answer): Item {
  const { agent, verdict, because, builtIn, part, dependsOn, dropped } = answer;
  const causes = because.map((cause) => `${cause.text} at ${whereOf(cause)}`);
  if (builtIn) causes.push(`built in: ${builtIn}`);

  const notes = part ? [`Decided by: ${part}`] : [];
  for (const spot of dropped) notes.push(`Ignores ${whereOf(spot)}, which has an error`);
  for (const unseen of dependsOn) notes.push(`Depends on ${unseen}`);

  return item(VERDICT_ICONS[verdict], `${agent.name}: ${verdictInWords(answer)}`, {
    description: withoutIcons(causes.join(', ')),
    detail: withoutIcons(notes.join(' · ')) || undefined,
    spot: because[0] ?? dropped[0],
  });
}

/** What else the user may have meant: a program of that name, or another folder. */
function alternatives({ text, folder }: Question, isShell: boolean, { folders }: Audits): Item[] {
  const items: Item[] = [];
  if (!isShell) {
    const instead = { text: SHELL_PROMPT + text, folder };
    items.push(item('terminal', 'Take it as a shell command', { instead }));
  }
  for (const other of folders.filter((each) => each !== folder)) {
    const instead = { text, folder: other };
    items.push(item('folder', `Ask in the folder ${shown(other.name ?? '')}`, { instead }));
  }
  return items.length > 0 ? [{ label: '', kind: QuickPickItemKind.Separator }, ...items] : [];
}

function itemsFor(question: Question, audits: Audits): Item[] {
  const { text, folder } = question;
  if (!folder?.input || text.trim() === '') return [];

  const action = actionOfTyped(text);
  if (action.kind === 'incomplete' || action.kind === 'unknown') return [unclearItem(action)];

  const workspaceFile = audits.sources.find(({ path }) => path === workspaceFilePath());
  const explanation = explain(withOpenWorkspace(folder.input, workspaceFile), action);
  const description = audits.folders.length > 1 ? `in ${shown(folder.name ?? '')}` : undefined;
  return [
    { ...readingItem(action), description },
    ...explanationItems(explanation),
    ...alternatives(question, action.kind === 'shell', audits),
  ];
}

/** The folder of the active document, or else the first. */
function activeFolder({ folders }: Audits): FolderAudit | undefined {
  const editor = window.activeTextEditor;
  return folderAt((editor && pathOf(editor.document.uri)) ?? '', folders);
}

function titleFor({ folder }: Question, { folders }: Audits): string {
  return folders.length > 1 ? `${TITLE} In the folder ${shown(folder?.name ?? '')}` : TITLE;
}

/**
 * Answers for every agent in use, side by side, while the user types. Enter opens the grant behind
 * an answer.
 */
export function wouldThisRun(
  audits: Audits,
  documents: Documents,
  initial?: unknown,
): readonly Item[] {
  const pick = window.createQuickPick<Item>();
  let folder = activeFolder(audits);
  const ask = (question: Question): void => {
    folder = question.folder;
    pick.title = titleFor(question, audits);
    pick.items = itemsFor(question, audits);
    pick.activeItems = pick.items.slice(FIRST_ANSWER, FIRST_ANSWER + 1);
  };
  // Left to itself, the list would sort and filter the answers by what is typed.
  Object.assign(pick, {
    placeholder: 'A command, a URL, read PATH, edit PATH, mcp SERVER TOOL, or Tool(…)',
    value: typeof initial === 'string' ? initial : '',
    sortByLabel: false,
    matchOnLabel: false,
  });
  pick.onDidChangeValue((text) => ask({ text, folder }));
  pick.onDidAccept(() => {
    const { spot, instead } = pick.selectedItems[0] ?? {};
    if (spot) void documents.open(spot).then(() => pick.hide());
    if (instead) {
      pick.value = instead.text;
      ask(instead);
    }
  });
  pick.onDidHide(() => pick.dispose());
  ask({ text: pick.value, folder });
  pick.show();
  return pick.items;
}
