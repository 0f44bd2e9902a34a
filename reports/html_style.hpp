// The style sheet of the HTML report: light, dark on a screen that asks for it, and print.
#pragma once

#include <string_view>

namespace understudy {

constexpr std::string_view kHtmlStyle = R"css(
:root {
  color-scheme: light dark;
  --page: #fff; --panel: #f6f7f9; --ink: #1c2128; --muted: #59636e; --line: #d5dae0;
  --good: #17692f; --good-wash: #e8f7ec;
  --old-wash: #eaf2fc; --old-mark: #b5d4f8;
  --bad: #b42323; --bad-wash: #fdeeed; --bad-mark: #fabdb8;
  --doubt: #825500; --doubt-wash: #fdf4d8;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #12161c; --panel: #1a2029; --ink: #e4e9ef; --muted: #9aa5b1; --line: #333c47;
    --good: #62d280; --good-wash: #14271c;
    --old-wash: #152335; --old-mark: #234d82;
    --bad: #ff8f87; --bad-wash: #2d191b; --bad-mark: #7a2a2b;
    --doubt: #e8bd55; --doubt-wash: #2b2413;
  }
}
* { box-sizing: border-box; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
body {
  max-width: 68rem; margin: 0 auto; padding: 2rem 1.25rem 4rem; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, -apple-system, "Segoe UI", sans-serif; overflow-wrap: anywhere;
}
h1 { margin: 0; font-size: 1.9rem; line-height: 1.3; color: var(--tone); }
h2 { margin: 2.2rem 0 .6rem; font-size: 1.2rem; break-after: avoid; }
h3 { margin: 0; font-size: 1rem; }
p { margin: .5rem 0; break-after: avoid; }
pre, code { margin: 0; font: 13px/1.6 var(--mono); white-space: pre-wrap; font-variant-ligatures: none; }
pre, mark { direction: ltr; unicode-bidi: bidi-override; }
small, .quiet, h2 span { color: var(--muted); font-weight: normal; }
small { display: block; font-size: .85rem; }
a { color: inherit; }
nav { display: flex; flex-wrap: wrap; gap: .2rem 1.2rem; margin-top: .8rem; color: var(--muted); font-size: .9rem; }

.passed, .no_difference_found { --tone: var(--good); --wash: var(--good-wash); }
.failed, .difference_found { --tone: var(--bad); --wash: var(--bad-wash); }
.inconclusive, .waived, .alarming { --tone: var(--doubt); --wash: var(--doubt-wash); }
.skipped { --tone: var(--muted); --wash: var(--panel); }
header { padding: 1rem 1.4rem; border-left: 6px solid var(--tone); border-radius: 6px; background: var(--wash); }
header p { margin: .2rem 0; }
.standing {
  padding: .05rem .55rem; border-radius: 1rem; background: var(--wash); color: var(--tone);
  font-size: .85rem; font-weight: 600; white-space: nowrap;
}

dl { display: grid; grid-template-columns: 6.5rem minmax(0, 1fr); gap: .25rem 1rem; margin: 0; align-items: baseline; }
dt { color: var(--muted); }
dd { margin: 0; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: .45rem .7rem; text-align: left; vertical-align: baseline; }
thead th { color: var(--muted); font-size: .85rem; }
tr, li { break-inside: avoid; }
.levels { table-layout: fixed; }
.levels tr { border-bottom: 1px solid var(--line); }
.levels div + div { margin-top: .4rem; }
.claims {
  grid-template-columns: 11.5rem minmax(0, 1fr); margin-top: 1rem; padding: .7rem; border-radius: 6px;
  background: var(--panel); font-size: .9rem; break-inside: avoid;
}

figure { margin: 1rem 0; overflow-x: auto; break-inside: avoid; }
figure svg { max-width: 100%; height: auto; margin-top: .5rem; border-radius: 6px; background: #fff; }
article { margin: 1rem 0; border: 1px solid var(--line); border-radius: 6px; overflow: hidden; break-inside: avoid; }
article > div {
  display: flex; flex-wrap: wrap; justify-content: space-between; align-items: baseline; gap: 0 1rem;
  padding: .55rem 1rem; border-bottom: 1px solid var(--line); background: var(--panel);
}
article h3 { color: var(--tone); }
article dl { padding: .7rem 1rem; }
.sides { table-layout: fixed; }
.sides:last-child { margin-bottom: .6rem; }
.sides th, .sides td { padding: .15rem 1rem; }
.sides thead { border-top: 1px solid var(--line); }
.sides tbody th { padding-top: .5rem; color: var(--muted); font-weight: normal; }
.sides td + td { border-left: 2px solid var(--page); }
.sides td > div { display: flex; gap: .8rem; }
.sides .place { flex: none; min-width: 3ch; color: var(--muted); text-align: right; user-select: none; }
.old { background: var(--old-wash); --mark: var(--old-mark); }
.new { background: var(--bad-wash); --mark: var(--bad-mark); }
mark { border-radius: 2px; background: var(--mark); color: inherit; font-weight: bold; }
.command { padding: .6rem 1rem; border-radius: 6px; background: var(--panel); }

ul { margin: 0; padding: 0; list-style: none; }
li { padding: .5rem .7rem; border-top: 1px solid var(--line); white-space: pre-wrap; }
li:last-child { border-bottom: 1px solid var(--line); }
li b { display: block; font-weight: 600; }
li.alarming { border-left: 4px solid var(--tone); background: var(--wash); }

footer { display: none; }
@media print {
  body { max-width: none; padding: 0; font-size: 10pt; }
  pre, code { font-size: 8.5pt; }
  nav { display: none; }
  footer { display: flex; gap: 2rem; margin-top: 4rem; break-inside: avoid; }
  footer span { flex: 1; border-top: 1px solid var(--ink); color: var(--muted); }
}
)css";

}  // namespace understudy
