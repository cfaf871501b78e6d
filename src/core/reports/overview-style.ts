// The look of the overview's page. Each colour is named beside a word, never in place of one.
export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #fff; --card: #f6f8fa; --line: #d1d9e0; --text: #1f2328; --quiet: #59636e;
  --high: #b91c1c; --medium: #8a5a00; --low: #0b62c4; --safe: #1a7034;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0f1216; --card: #181d24; --line: #343c46; --text: #e8edf2; --quiet: #a0aab6;
    --high: #ff8b85; --medium: #e8b849; --low: #7db9ff; --safe: #62cf80;
  }
}
body {
  max-width: 66rem; margin: 0 auto; padding: 1.5rem 1rem 3rem;
  background: var(--page); color: var(--text);
  font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere;
}
h1 { margin: 0; font-size: 1.6rem; }
h2 { margin: 1.75rem 0 0.5rem; font-size: 1.1rem; }
p { margin: 0.25rem 0; }
ul { margin: 0; padding: 0; list-style: none; }
code, .place { font: 0.85rem/1.5 ui-monospace, monospace; }
code { font-weight: 600; white-space: pre-wrap; }
.quiet { color: var(--quiet); }
.high { color: var(--high); }
.medium { color: var(--medium); }
.low { color: var(--low); }
.safe { color: var(--safe); }

.totals { display: grid; grid-template-columns: repeat(4, 1fr); gap: 0.5rem; margin: 1rem 0 0.75rem; }
.totals li { padding: 0.5rem; border-radius: 6px; background: var(--card); text-align: center; }
.totals b { display: block; font-size: 1.7rem; line-height: 1.2; }

.row { border-top: 1px solid var(--line); }
.head {
  display: grid; grid-template-columns: 4.8rem 1fr auto; gap: 0.15rem 0.75rem; align-items: baseline;
  position: relative; padding: 0.55rem 0.5rem 0.55rem 1.4rem;
}
summary { cursor: pointer; }
summary::-webkit-details-marker { display: none; }
summary:hover, [open] > summary { background: var(--card); }
summary::before { content: '▸'; position: absolute; top: 0.5rem; left: 0.35rem; color: var(--quiet); }
[open] > summary::before { content: '▾'; }
.name { font-weight: 600; }
.protections { grid-column: 2 / -1; display: flex; flex-wrap: wrap; gap: 0 1rem; font-size: 0.85rem; }
.risk { border: 1px solid; border-radius: 1rem; font-size: 0.8rem; font-weight: 600; text-align: center; }

.findings li {
  display: grid; grid-template-columns: 4.8rem 1fr; gap: 0 0.75rem; align-items: baseline;
  padding: 0.4rem 0.5rem 0.6rem 2.4rem;
}
.findings p { margin: 0.1rem 0; }

@media (max-width: 40rem) {
  .head { grid-template-columns: 4.8rem 1fr; }
  .head > :nth-child(n + 3) { grid-column: 2; }
  .findings li { grid-template-columns: 1fr; padding-left: 1.4rem; }
  .findings .risk { width: 4.8rem; }
}
`;
