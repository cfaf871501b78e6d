import { type Disposable, MarkdownString, StatusBarAlignment, ThemeColor, window } from 'vscode';
import type { Answer } from '../../gate/ask/editor-channel.ts';
import { withoutIcons } from '../plain-text.ts';
import { type HeldCall, type WaitingCalls, isOpen } from './calls.ts';
import { SHOW_WAITING } from './view.ts';
import { glimpseOf, isShort, riskLine, secondsLeft, stateOf, timeLeft } from './wording.ts';

export const ANSWER_CALL = 'grantwatch.answerCall';
const IN_THE_BAR = 32;
/** The bar drops its last items in a narrow window, so this one comes early. */
const PRIORITY = 10_000;

/** With every mark escaped, not even an address becomes a link. */
const asText = (text: string): string => text.replace(/[!-/:-@[-`{-~]/g, '\\$&');

const answerLink = (title: string, { id }: HeldCall, answer: Answer): string =>
  `[${title}](command:${ANSWER_CALL}?${encodeURIComponent(JSON.stringify([id, answer]))} "${title}")`;

function paragraphsOn({ question }: HeldCall): string[] {
  const text = isShort(question) ? question.text : glimpseOf(question);
  const indentedAsCode = `    ${text}`;
  return [`**${asText(question.agent)}** · ${asText(riskLine(question))}`, indentedAsCode];
}

function labelOf(first: HeldCall, open: readonly HeldCall[]): string {
  const known = open.map(secondsLeft).filter((seconds) => seconds !== undefined);
  const time = timeLeft(known.length > 0 ? Math.min(...known) : undefined);
  const subject =
    open.length > 1
      ? `${open.length} calls wait`
      : `${first.question.agent} waits: ${glimpseOf(first.question, IN_THE_BAR)}`;
  return time ? `${subject} · ${time}` : subject;
}

/** The waiting calls in the status bar, which Do Not Disturb does not hide. */
export class WaitingStatus implements Disposable {
  private readonly item = window.createStatusBarItem(
    'grantwatch.waiting',
    StatusBarAlignment.Left,
    PRIORITY,
  );

  constructor(private readonly calls: WaitingCalls) {
    Object.assign(this.item, { name: 'Grantwatch waiting calls', command: SHOW_WAITING });
  }

  update(): void {
    const { item } = this;
    const open = this.calls.listed.filter(isOpen);
    const [first] = open;
    const last = this.calls.listed.at(-1);
    if (first) {
      item.text = `$(bell-dot) ${withoutIcons(labelOf(first, open))}`;
      item.tooltip = this.hoverOn(first, open);
      item.backgroundColor = new ThemeColor('statusBarItem.errorBackground');
      item.show();
    } else if (last) {
      item.text = withoutIcons(`${stateOf(last)}: ${glimpseOf(last.question, IN_THE_BAR)}`);
      item.tooltip = undefined;
      item.backgroundColor = undefined;
      item.show();
    } else {
      item.hide();
    }
  }

  dispose(): void {
    this.item.dispose();
  }

  private hoverOn(first: HeldCall, open: readonly HeldCall[]): MarkdownString {
    const links =
      isShort(first.question) && this.calls.standsAlone(first)
        ? `${answerLink('Allow', first, 'allow')} · ${answerLink('Deny', first, 'deny')}`
        : `[Read and answer](command:${SHOW_WAITING} "Show the waiting calls")`;
    const hover = new MarkdownString([...open.flatMap(paragraphsOn), links].join('\n\n'));
    // With a list of commands here, the editor takes the hover for a new one at each tick.
    hover.isTrusted = true;
    return hover;
  }
}
