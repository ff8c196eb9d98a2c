// Sorts the table of students, and filters every row that is about students.
const table = document.querySelector("#students");
const search = document.querySelector("#search");
const section = document.querySelector("#section");
const words = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function filter() {
  const wanted = folded(search.value).split(/[\s,]+/);
  const fits = ({ dataset }) =>
    (!section?.value || dataset.section === section.value) &&
    wanted.every((word) => folded(dataset.find).includes(word));
  for (const row of document.querySelectorAll("tr[data-filtered]")) {
    row.hidden = ![...row.querySelectorAll("[data-find]")].some(fits);
  }
  const rows = [...table.tBodies[0].rows];
  const shown = rows.filter((row) => !row.hidden).length;
  document.querySelector("#shown").textContent = `${shown} of ${rows.length} students`;
}

function sort(heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const each of heading.parentElement.cells) each.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const value = (row) => row.cells[heading.cellIndex].dataset.value;
  const compare = "text" in heading.dataset ? words.compare : (a, b) => a - b;
  // Empty cells come last in both directions.
  const rows = [...table.tBodies[0].rows].sort(
    (a, b) => !value(a) - !value(b) || sign * compare(value(a), value(b)),
  );
  table.tBodies[0].append(...rows);
}

for (const heading of table.tHead.rows[0].cells) {
  heading.querySelector("button").addEventListener("click", () => sort(heading));
}
search.addEventListener("input", filter);
section?.addEventListener("change", filter);
filter();
