import { type QuickPickItem, ThemeIcon, window } from 'vscode';
import { explain } from '../app/explain.ts';
import type { FolderAudit } from '../app/folder-audit.ts';
import type { Answer, Explanation } from '../core/audit/explain.ts';
import { contains } from '../core/base/paths.ts';
import type { Risk } from '../core/base/risk.ts';
import type { Action } from '../core/model/action.ts';
import { verdictInWords } from '../core/model/agent.ts';
import { whereOf } from '../core/model/located.ts';
import type { Spot } from '../core/model/source.ts';
import type { Audits } from './audits.ts';
import type { Documents } from './documents.ts';
import { pathOf } from './open-documents.ts';
import { withoutIcons } from './plain-text.ts';

type Item = QuickPickItem & { spot?: Spot };

const VERDICT_ICONS = { allow: 'play', ask: 'question', deny: 'circle-slash' };
const RISK_ICONS: Record<Risk, string> = {
  high: 'error',
  medium: 'warning',
  low: 'check',
  safe: 'check',
};

const VERB_AND_REST = /^(read|edit|fetch|mcp) +(\S.*)$/s;
/** A server's name may hold spaces, so the tool is the last word. */
const SERVER_AND_TOOL = /^(.+) (\S+)$/;
const WEB_ADDRESS = /^https?:\/\/\S+$/;

/** `read PATH`, `edit PATH`, `mcp SERVER TOOL` or a URL. Anything else is a command. */
function actionOf(text: string): Action {
  const [, verb, rest = ''] = VERB_AND_REST.exec(text) ?? [];
  if (verb === 'read' || verb === 'edit') return { kind: verb, path: rest };
  if (verb === 'fetch') return { kind: 'fetch', url: rest };
  if (WEB_ADDRESS.test(text)) return { kind: 'fetch', url: text };

  const [, server, tool = ''] = SERVER_AND_TOOL.exec(rest) ?? [];
  if (verb === 'mcp' && server !== undefined) return { kind: 'mcp', server, tool };
  return { kind: 'shell', command: text };
}

function itemsOf({ risk, reasons, answers }: Explanation): Item[] {
  const riskItem = {
    label: `Risk: ${risk}`,
    description: withoutIcons(reasons.join('; ')),
    iconPath: new ThemeIcon(RISK_ICONS[risk]),
    alwaysShow: true,
  };
  return [riskItem, ...answers.map(answerItem)];
}

function answerItem(answer: Answer): Item {
  const { agent, verdict, because, builtIn, part, dependsOn, dropped } = answer;
  const causes = because.map((cause) => `${cause.text} at ${whereOf(cause)}`);
  if (builtIn) causes.push(`built in: ${builtIn}`);

  const notes = part ? [`Decided by: ${part}`] : [];
  for (const spot of dropped) notes.push(`Ignores ${whereOf(spot)}, which has an error`);
  for (const unseen of dependsOn) notes.push(`Depends on ${unseen}`);

  return {
    label: `${agent.name}: ${verdictInWords(answer)}`,
    iconPath: new ThemeIcon(VERDICT_ICONS[verdict]),
    description: withoutIcons(causes.join(', ')),
    detail: withoutIcons(notes.join(' · ')) || undefined,
    alwaysShow: true,
    spot: because[0] ?? dropped[0],
  };
}

/** The folder of the active document, or else the first. */
function activeFolder({ folders }: Audits): FolderAudit | undefined {
  const editor = window.activeTextEditor;
  const path = (editor && pathOf(editor.document.uri)) ?? '';
  return folders.findLast(({ project }) => contains(project.root, path)) ?? folders[0];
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
  const input = activeFolder(audits)?.input;
  const pick = window.createQuickPick<Item>();
  const answer = (typed: string): void => {
    const text = typed.trim();
    pick.items = input && text ? itemsOf(explain(input, actionOf(text))) : [];
    pick.activeItems = pick.items.slice(1, 2);
  };
  const value = typeof initial === 'string' ? initial : '';
  // Left to itself, the list would sort and filter the answers by what is typed.
  Object.assign(pick, {
    title: 'Would This Run?',
    placeholder: 'A command, a URL, read PATH, edit PATH, or mcp SERVER TOOL',
    value,
    sortByLabel: false,
    matchOnLabel: false,
  });
  pick.onDidChangeValue(answer);
  pick.onDidAccept(() => {
    const spot = pick.selectedItems[0]?.spot;
    if (spot) void documents.open(spot).then(() => pick.hide());
  });
  pick.onDidHide(() => pick.dispose());
  answer(value);
  pick.show();
  return pick.items;
}
