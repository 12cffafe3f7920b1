// The folder that the page's tests index: the sample documents, and one file of each kind that the page lays out.
const fs = require("node:fs");
const path = require("node:path");

const longName = `docs/${"report-".repeat(11)}v2.pdf`;

/** Returns a PDF with one line of text on each page. */
function pdfOf(lines) {
  const pages = lines.map((_, i) => `${4 + 2 * i} 0 R`).join(" ");
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Kids [${pages}] /Count ${lines.length} /MediaBox [0 0 600 800] >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ...lines.flatMap((line, i) => {
      const stream = `BT /F 11 Tf 50 400 Td (${line}) Tj ET`;
      return [
        `<< /Type /Page /Parent 2 0 R /Resources << /Font << /F 3 0 R >> >> /Contents ${5 + 2 * i} 0 R >>`,
        `<< /Length ${stream.length} >>\nstream\n${stream}\nendstream`,
      ];
    }),
  ];
  const body = objects.map((object, i) => `${i + 1} 0 obj\n${object}\nendobj\n`).join("");
  return `%PDF-1.4\n${body}trailer\n<< /Root 1 0 R >>\n%%EOF\n`;
}

const repeat = (n, make) => Array.from({ length: n }, (_, i) => make(i + 1)).join("");

const files = {
  "docs/<b>.txt": `😀 é A quokka. <img src=x onerror="document.title='run'"><script>document.title='run'</script>`,
  "docs/kitchen.md": `---
author: Lind, Ana
team: ops
date: 2021-05-04
---
# Kitchen

Sourdough needs a *lively* **starter** &amp; time. See [how bad it is](operations/incidents.md#severity), [[Backups]],
[a trap](javascript:alert(1)) and [the mill][mill].

![a loaf](https://example.org/loaf.png) ![the tall one](tall.png) [![a badge](https://example.org/b.svg)][mill]

0. Feed it.[^1]

[^1]: Twice.

<script>document.title='run'</script>

| Loaf | Hours |
|---|---|
| Rye | 12 |

[mill]: https://example.org/mill
`,
  "docs/book.md": repeat(200, (n) => `## Chapter ${n}\n\n${`Paragraph ${n} tells of nothing much. `.repeat(20)}\n\n`)
    .replace("Paragraph 100 tells", "A wombat tells"),
  "docs/stock.csv": "Shop stock\n\nItem,Price,Note\nGlue,3.50,sticky: very\nNails,1.20,\n\nMallet,12.00,beech\n",
  "docs/ledger.go": "package ledger\n\n// Book has entries.\ntype Book struct{ open bool }\n\n" +
    "// Reconcile closes the book.\nfunc (b *Book) Reconcile() {\n\tb.open = false\n}\n",
  "docs/lease.pdf": pdfOf([
    "The tenant pays on the first day of each month, by transfer to the account that the landlord has named.",
    "No alpaca may be kept in the flat, and 2 * 3 * 4 is the size of the cellar in metres, as measured in spring.",
    "Either side may end this agreement with a notice of three months, which must be given in writing and signed.",
  ]),
  [longName]: "%PDF-1.4 and no more",
  "docs/armadillo.xyz": "No loader reads this.",
};

function write(folder, name, content) {
  fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
  fs.writeFileSync(path.join(folder, name), content);
}

function writeAll(folder) {
  for (const [name, content] of Object.entries(files)) write(folder, name, content);
}

module.exports = { longName, write, writeAll };
