import { renderSVG } from 'uqr';
import { PAIRING_SECONDS } from '../approval/routes.ts';
import { escapeHtml } from '../core/reports/html.ts';
import type { Pairing } from '../gate/ask/phone/pair.ts';

function warningOf(warning: string | undefined): string {
  if (!warning) return '';
  return `<p style="color: var(--vscode-editorWarning-foreground)">${escapeHtml(warning)}</p>`;
}

export const pairingPage = ({ link, warning }: Pairing): string => `<!doctype html>
<html lang="en"><meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<body style="max-width: 34em; margin: 2em auto; text-align: center">
<h1>Pair a phone</h1>
<p>Scan this with your phone. It is good once, for ${PAIRING_SECONDS / 60} minutes, or until you close this tab.</p>
${warningOf(warning)}
<div role="img" aria-label="QR code of the link below" style="width: 320px; margin: auto">${renderSVG(link, { border: 3 })}</div>
<p style="word-break: break-all; user-select: all; opacity: .8">${escapeHtml(link)}</p>
</body></html>`;
