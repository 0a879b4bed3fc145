// The page's only CSS. The content security policy allows it by hash, so inline styles do not work.
export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #fff; --panel: #f6f7f9; --line: #d9dde3; --ink: #1b1f26; --soft: #59616e;
  --good: #146c35; --bad: #b91c28; --warn: #825400; --busy: #0b57c0; --model: #6d35c4;
  --mono: ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #111419; --panel: #1a1e25; --line: #333a45; --ink: #e5e8ed; --soft: #9da6b3;
    --good: #5fd184; --bad: #ff8a8a; --warn: #e8b94f; --busy: #7db5ff; --model: #c4a2ff;
  }
}
.good { --tone: var(--good) } .bad { --tone: var(--bad) } .warn { --tone: var(--warn) }
.busy { --tone: var(--busy) } .idle { --tone: var(--soft) }

* { box-sizing: border-box }
body {
  max-width: 74rem; margin: 0 auto; padding: 2rem 1.5rem 3rem; overflow-wrap: anywhere;
  background: var(--page); color: var(--ink); font: 0.9375rem/1.5 system-ui, sans-serif;
}
h1 { display: flex; gap: 0.7rem; align-items: center; margin: 0 0 0.4rem; font-size: 1.7rem; line-height: 1.2 }
h2 { margin: 2rem 0 0.6rem; font-size: 1.15rem }
h3 { margin: 0; font-size: 1em; font-weight: 400 }
h3 code { font-weight: 700 }
p { margin: 0.3rem 0 0 }
code, pre { font: 0.8125rem/1.5 var(--mono) }
pre { margin: 0.5rem 0 0; padding: 0.6rem 0.8rem; border-radius: 6px; background: var(--panel); white-space: pre-wrap }
.patch span { color: var(--tone) }
.note { color: var(--soft); font-size: 0.85rem }
.said { white-space: pre-line }
.seal {
  flex: none; width: 2.1rem; height: 2.1rem; border-radius: 50%; text-align: center;
  background: var(--tone); color: var(--page); font-size: 1.2rem; line-height: 2.1rem;
}
.tally { display: flex; flex-wrap: wrap; gap: 0.4rem 0.5rem; align-items: center; margin-top: 0.9rem }
.badge {
  padding: 0.12rem 0.6rem; border-radius: 1rem; white-space: nowrap; font-size: 0.8rem; font-weight: 600;
  color: var(--tone); background: color-mix(in srgb, var(--tone) 11%, transparent);
}
.tag { padding: 0.05rem 0.4rem; border: 1px solid var(--line); border-radius: 4px; font-size: 0.78rem }
.tag.judge { color: var(--model); border-color: currentColor }
.tag.approve { color: var(--busy); border-color: currentColor }
.card { margin-top: 0.6rem; padding: 0.8rem 1rem; border: 1px solid var(--line); border-left: 4px solid var(--tone); border-radius: 8px }

.graph { overflow-x: auto; padding: 1.1rem; border-radius: 8px; background: var(--panel) }
.graph svg { display: block; margin: 0 auto }
.graph rect { fill: var(--page); stroke: var(--tone); stroke-width: 1.25 }
.graph .frame rect { fill: var(--tone); fill-opacity: 0.05; stroke-opacity: 0.55 }
.graph .idle rect { stroke-dasharray: 4 3 }
.graph text { fill: var(--ink); font: 13px var(--mono) }
.graph .small { fill: var(--soft); font-size: 11px }
.graph .sign { fill: var(--tone); font-size: 16px; font-weight: 700; text-anchor: middle }
.graph .edge { fill: none; stroke: var(--soft); stroke-width: 1.25 }
.graph marker { fill: var(--soft) }

table { width: 100%; margin-top: 0.9rem; border-collapse: collapse; table-layout: fixed }
caption { padding-bottom: 0.3rem; text-align: left; font-weight: 600 }
th, td { padding: 0.55rem 1rem 0.55rem 0; text-align: left; vertical-align: baseline; font-weight: 400 }
thead th { padding-block: 0.3rem; color: var(--soft); font-size: 0.8rem }
thead th:nth-child(1) { width: 36% } thead th:nth-child(3) { width: 12.5rem } thead th:nth-child(4) { width: 5.2rem }
tbody { border-top: 1px solid var(--line) }

.timeline { margin-top: 0.6rem }
details { border-top: 1px solid var(--line) }
details > div { padding: 0 0 0.9rem 1.5rem }
summary {
  display: grid; grid-template-columns: 0.7rem minmax(0, 2fr) minmax(0, 4fr) 4rem 7.5rem; gap: 0 0.8rem;
  align-items: center; padding: 0.3rem 0; cursor: pointer;
}
summary::-webkit-details-marker { display: none }
summary::before { content: "▸"; color: var(--soft) }
[open] > summary::before { content: "▾" }
summary:hover { background: var(--panel) }
summary svg { width: 100%; fill: var(--tone) }
.took { text-align: right; font-variant-numeric: tabular-nums }

@media (min-width: 60rem) { .graph .fits { max-width: 100%; height: auto } }
@media screen and (max-width: 46rem) {
  body { padding: 1.2rem 1rem }
  h1 { font-size: 1.35rem }
  table, caption, tbody, tr, th { display: block }
  thead { position: absolute; clip-path: inset(50%); width: 1px; height: 1px; overflow: hidden }
  tbody { padding: 0.6rem 0 }
  th, td { padding: 0.15rem 0.6rem 0.15rem 0 }
  td { display: inline-block }
  td:first-of-type { display: block }
  summary { grid-template-columns: 0.7rem minmax(0, 1fr) auto auto }
  summary svg { grid-area: 2 / 2 / 3 / 5; margin: 0.2rem 0 }
}
@media print {
  :root { font-size: 13px }
  body { padding: 0; print-color-adjust: exact }
  .graph svg { max-width: 100%; max-height: 22cm; height: auto }
  thead th:nth-child(1) { width: 30% }
  tbody, summary, .card, .graph { break-inside: avoid }
  h2, caption { break-after: avoid }
  details.bad::details-content { content-visibility: visible }
}
`;
