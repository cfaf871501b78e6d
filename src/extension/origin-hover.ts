import { type Disposable, Hover, MarkdownString, languages } from 'vscode';
import { type Origin, Origins } from '../app/log/origin.ts';
import { clip } from '../core/base/wording.ts';
import { codeSpan, escaped } from '../core/reports/markdown-text.ts';
import type { RatedGrant } from '../core/rules/results.ts';
import { mask } from '../core/secrets/mask.ts';
import { UserError } from '../workspace/errors.ts';
import type { History } from '../workspace/history.ts';
import type { Audits } from './audits.ts';
import { rangeOf } from './documents.ts';
import { grantAt } from './hover.ts';

/**
 * Over a grant, says who added it and when. It is a provider of its own, so that the editor shows
 * the rest of the hover at once, and this when git has answered.
 */
export function showOrigins(audits: Audits): Disposable {
  // A folder gets a new history at each commit or checkout, and none in an untrusted workspace.
  const known = new WeakMap<History, Origins>();

  async function originOf({ grant, source }: RatedGrant): Promise<Origin | undefined> {
    const { history, project } = audits.folders.find((each) => each.hasSource(source.path)) ?? {};
    if (!history || !project?.repository || history.outside.has(source.path)) return undefined;

    const origins = known.get(history) ?? new Origins(project);
    known.set(history, origins);
    return origins.of(grant);
  }

  return languages.registerHoverProvider(
    { scheme: 'file' },
    {
      async provideHover(document, position) {
        const rated = grantAt(audits, document, position);
        if (!rated) return undefined;
        const text = await originOf(rated).then((origin) => origin && inWords(origin), whyUnknown);
        return text ? new Hover(new MarkdownString(text), rangeOf(rated)) : undefined;
      },
    },
  );
}

function inWords(origin: Origin): string {
  if (origin.kind === 'uncommitted') return 'Not committed yet.';
  const day = origin.date.slice(0, 'YYYY-MM-DD'.length);
  if (origin.kind === 'cut-off') {
    return `Added on or before ${day}, where this shallow clone's history ends.`;
  }

  const commit = codeSpan(origin.commit.slice(0, 8));
  return `Added by ${escaped(origin.author)} on ${day}, in ${commit}: ${escaped(clip(origin.subject, 100))}`;
}

function whyUnknown(error: unknown): string {
  if (!(error instanceof UserError)) throw error;
  return escaped(`Who added it cannot be told: ${mask(error.message)}`);
}
