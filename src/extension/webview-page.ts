import { randomUUID } from 'node:crypto';
import type { Html } from '../core/reports/html.ts';

interface Page {
  title: string;
  style: string;
  script: string;
  content?: Html;
}

/** A page whose policy lets nothing load or run but its own style and script. */
export function webviewPage({ title, style, script, content }: Page): string {
  const nonce = randomUUID();
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>${title}</title>
<style nonce="${nonce}">${style}</style>
</head>
<body><main>${content?.markup ?? ''}</main><script nonce="${nonce}">${script}</script></body>
</html>`;
}
