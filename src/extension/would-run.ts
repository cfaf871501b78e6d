import { type QuickPickItem, ThemeIcon, window } from 'vscode';
import { contextOf } from '../core/audit/auditor.ts';
import { type Explanation, explain } from '../core/audit/explain.ts';
import { contains } from '../core/base/paths.ts';
import type { Action } from '../core/model/action.ts';
import { verdictInWords } from '../core/model/agent.ts';
import { whereOf } from '../core/model/located.ts';
import type { Spot } from '../core/model/source.ts';
import type { Audits } from './audits.ts';
import type { Documents } from './documents.ts';
import { pathOf } from './open-documents.ts';
import { withoutIcons } from './plain-text.ts';

type Item = QuickPickItem & { spot?: Spot };

const ICONS = { allow: 'play', ask: 'question', deny: 'circle-slash' };

/** `read PATH`, `edit PATH`, `mcp SERVER TOOL` or a URL. Anything else is a command. */
function actionOf(text: string): Action {
  const [, verb, rest = ''] = /^(read|edit|fetch|mcp) +(\S.*)$/s.exec(text) ?? [];
  const [, server, tool = ''] = /^(.+) (\S+)$/.exec(rest) ?? [];
  if (verb === 'read' || verb === 'edit') return { kind: verb, path: rest };
  if (verb === 'mcp' && server !== undefined) return { kind: 'mcp', server, tool };
  return verb === 'fetch' || /^https?:\/\/\S+$/.test(text)
    ? { kind: 'fetch', url: verb ? rest : text }
    : { kind: 'shell', command: text };
}

function itemsOf({ risk, reasons, answers }: Explanation): Item[] {
  return [
    {
      label: `Risk: ${risk}`,
      description: withoutIcons(reasons.join('; ')),
      iconPath: new ThemeIcon(risk === 'high' ? 'error' : risk === 'medium' ? 'warning' : 'check'),
      alwaysShow: true,
    },
    ...answers.map((answer): Item => {
      const { agent, verdict, because, builtIn, part, dependsOn, dropped } = answer;
      const causes = [
        ...because.map((cause) => `${cause.text} at ${whereOf(cause)}`),
        ...(builtIn ? [`built in: ${builtIn}`] : []),
      ];
      const notes = [
        ...(part ? [`Decided by: ${part}`] : []),
        ...dropped.map((spot) => `Ignores ${whereOf(spot)}, which has an error`),
        ...dependsOn.map((unseen) => `Depends on ${unseen}`),
      ];
      return {
        label: `${agent.name}: ${verdictInWords(answer)}`,
        iconPath: new ThemeIcon(ICONS[verdict]),
        description: withoutIcons(causes.join(', ')),
        detail: withoutIcons(notes.join(' · ')) || undefined,
        alwaysShow: true,
        spot: because[0] ?? dropped[0],
      };
    }),
  ];
}

/** Answers for every agent in use, side by side, while the user types. Enter opens the grant behind an answer. */
export function wouldThisRun(
  audits: Audits,
  documents: Documents,
  initial?: unknown,
): readonly Item[] {
  const editor = window.activeTextEditor;
  const path = (editor && pathOf(editor.document.uri)) ?? '';
  const { input } =
    audits.folders.findLast(({ project }) => contains(project.root, path)) ??
    audits.folders[0] ??
    {};
  const pick = window.createQuickPick<Item>();
  const answer = (text: string): void => {
    pick.items =
      input && text.trim()
        ? itemsOf(explain(actionOf(text.trim()), input.sources, contextOf(input)))
        : [];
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
