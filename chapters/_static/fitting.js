// Makes whatever is too wide for the page fit it, so that nothing is cut off on a phone or on paper.
// Each kind of block has a function that undoes its own changes and then makes those now needed.
// It yields between measuring and changing, so that all the blocks can take each step together:
// the browser lays the page out afresh for every measure that follows a change.
(() => {
  const HANG = 2; // columns by which a wrapped line hangs: not 4, which would read as Python's indent
  const NARROWEST_COLUMN = 15; // characters; a printed table's last column wraps within itself if wider
  const SMALLEST_FORMULA = 0.75; // of its usual size; below that, subscripts cannot be read
  const TALLEST_ROW = 1 / 3; // of the table's width; a taller row has only a few words to a line

  const overflows = (box) => box.scrollWidth > box.clientWidth + 1;
  const range = (from, to) => Array.from({ length: to - from }, (_, i) => from + i);

  // Code and printed text: lines wrap, and a printed table continues below itself.

  const originals = new WeakMap();

  function* fitText(pre) {
    if (originals.has(pre)) pre.innerHTML = originals.get(pre);
    yield;
    if (!overflows(pre)) return;
    yield;
    originals.set(pre, pre.innerHTML);
    const room = yield* columnsOf(pre);
    const printed = pre.closest(".output.stream, .output.text_plain");
    if (printed) pre.textContent = withTablesSplit(withSentencesJoined(pre.textContent), room);
    const lines = pre.innerHTML.match(/.*\n|.+/g); // Pygments closes its tags on every line
    pre.innerHTML = lines.map((line) => `<span class="book-line">${line}</span>`).join("");
    for (const line of pre.children) {
      const indent = line.textContent.match(/^ */)[0].length + HANG;
      const lastColumn = printed && line.textContent.match(/^.*\S {2,}(?=\S)/)?.[0].length;
      const hang = lastColumn && lastColumn + NARROWEST_COLUMN <= room ? lastColumn : indent;
      line.style.setProperty("--hang", `${hang}ch`);
    }
  }

  function* columnsOf(pre) {
    const ruler = pre.appendChild(document.createElement("div"));
    const column = ruler.appendChild(document.createElement("div"));
    column.style.width = "1ch";
    yield;
    const [room, width] = [ruler, column].map((box) => box.getBoundingClientRect().width);
    yield;
    ruler.remove();
    return Math.floor(room / width);
  }

  // A sentence that was printed over several lines would be ragged if each line wrapped by itself.
  // It is known by its long lines, of one indent, of which only the last ends in a full stop.
  function withSentencesJoined(text) {
    return text.replace(/^( *)(?:\S.{40,}[^.\n]\n\1)+\S.*\.$/gm, (lines) =>
      /\S {2}/.test(lines) ? lines : lines.replace(/\n */g, " "),
    );
  }

  // A printed table is a run of lines that are padded with spaces.
  function withTablesSplit(text, room) {
    return text.replace(/(^.*\S {2}.*\n){2,}/gm, (table) => {
      const rows = table.slice(0, -1).split("\n");
      const [keys, ...columns] = printedColumns(rows);
      const parts = [];
      for (const column of columns) {
        const longer = parts.at(-1)?.map((row, i) => row + column[i]);
        if (longer?.every((row) => row.length <= room)) parts[parts.length - 1] = longer;
        else parts.push(keys.map((key, i) => key + column[i]));
      }
      if (!parts.length) return table;
      return parts.map((part) => part.map((row) => `${row.trimEnd()}\n`).join("")).join("\n");
    });
  }

  // A column ends where every row has two spaces.
  function printedColumns(rows) {
    const width = Math.max(...rows.map((row) => row.length));
    const padded = rows.map((row) => row.padEnd(width));
    const ink = range(0, width).map((i) => (padded.some((row) => row[i] !== " ") ? "x" : " "));
    return [...ink.join("").matchAll(/ *x( ?x)*/g)].map(({ index, 0: column }) =>
      padded.map((row) => row.slice(index, index + column.length)),
    );
  }

  // A table of results is split into several, one below the other, which all repeat its index.

  function* fitResults(table) {
    const box = table.parentElement.closest(".output");
    const rightOf = (element) => element.getBoundingClientRect().right;
    const juts = (part) => rightOf(part) + box.scrollLeft > rightOf(box) + 1; // a box may hold several
    while (table.nextElementSibling?.matches(".book-part")) table.nextElementSibling.remove();
    table.hidden = false;
    yield;
    if (!juts(table)) return;
    yield;
    const first = table.tBodies[0].rows[0];
    const keys = first.querySelectorAll("th").length || 1;
    const values = first.cells.length - keys;
    for (let count = 1; count <= values; count++) {
      const edge = (i) => keys + Math.ceil((i * values) / count);
      const parts = range(0, count).map((i) =>
        withColumns(table, [...range(0, keys), ...range(edge(i), edge(i + 1))]),
      );
      table.after(...parts);
      table.hidden = true;
      yield;
      if (!parts.some(juts) || count === values) return;
      yield;
      for (const part of parts) part.remove();
    }
  }

  function withColumns(table, kept) {
    const part = table.cloneNode(true);
    part.hidden = false;
    part.classList.add("book-part");
    const freeFromRow = []; // for each column, since a cell may span several rows
    for (const [number, row] of [...part.rows].entries()) {
      let column = 0;
      for (const cell of [...row.cells]) {
        while (freeFromRow[column] > number) column++;
        const spanned = range(column, column + cell.colSpan);
        for (const i of spanned) freeFromRow[i] = number + cell.rowSpan;
        const span = spanned.filter((i) => kept.includes(i)).length;
        if (span) cell.colSpan = span;
        else cell.remove();
      }
    }
    return part;
  }

  // A table of text is set tighter. Failing that, it becomes a list of its rows, in which each cell
  // carries its column's name.

  function* fitProse(table) {
    table.classList.remove("book-tight", "book-stacked");
    for (const name of table.querySelectorAll(".book-column")) name.remove();
    yield;
    const wide = overflows(table.parentElement);
    yield;
    table.classList.toggle("book-tight", wide);
    yield;
    const [head, ...rows] = table.rows;
    const tall = rows.some((row) => row.offsetHeight > TALLEST_ROW * table.offsetWidth);
    if (!tall && !overflows(table.parentElement)) return;
    yield;
    table.classList.remove("book-tight");
    table.classList.add("book-stacked");
    for (const cell of table.querySelectorAll("td")) {
      if (!cell.textContent.trim()) continue;
      const name = head.cells[cell.cellIndex].firstElementChild?.cloneNode(true);
      name?.classList.add("book-column");
      cell.prepend(name ?? "");
    }
  }

  // A displayed formula shrinks.

  function* fitFormula(box) {
    box.style.fontSize = "";
    yield;
    if (!box.querySelector("mjx-math") || !overflows(box)) return;
    const scale = Math.floor((100 * box.clientWidth) / box.scrollWidth - 1) / 100;
    yield;
    box.style.fontSize = `${Math.max(scale, SMALLEST_FORMULA)}em`;
  }

  const FITTERS = {
    "pre:not(.bl-live *)": fitText,
    ".output table:not(.book-part)": fitResults,
    "table.table": fitProse,
    "div.math": fitFormula,
  };

  function fit(part) {
    for (const [selector, fitter] of Object.entries(FITTERS)) {
      const blocks = [...part.querySelectorAll(selector)];
      let fitting = blocks.filter((block) => !block.closest("details:not([open])")).map(fitter);
      while (fitting.length) fitting = fitting.filter((steps) => !steps.next().done);
    }
  }

  document.addEventListener("DOMContentLoaded", async () => {
    const article = document.querySelector("article");
    if (!article) return;
    let width;
    const fitAll = () => {
      width = article.clientWidth;
      fit(article);
    };
    fitAll();
    // The next frame, since an observer may not resize what it observes.
    const refit = () => requestAnimationFrame(() => article.clientWidth !== width && fitAll());
    new ResizeObserver(refit).observe(article);
    article.addEventListener("toggle", (event) => fit(event.target), { capture: true });
    await window.MathJax?.startup?.promise;
    await document.fonts.ready;
    fitAll();
  });
})();
