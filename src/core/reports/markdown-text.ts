// Text from a source stays text in Markdown: no link, image or markup in it is drawn. It must be on one line already.
import { clip } from '../base/wording.ts';

const LONGEST = 1000;

export const escaped = (text: string): string =>
  clip(text, LONGEST).replace(/[!#&*:<>@[\\\]_`|~$]|(?<=www)\.|^[-+=]|(?<=^\d+)[.)]/g, '\\$&');

export function codeSpan(text: string): string {
  const shown = clip(text, LONGEST);
  const fence = '`'.repeat(Math.max(0, ...(shown.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return fence.length > 1 || shown === '' ? `${fence} ${shown} ${fence}` : fence + shown + fence;
}
