// Static hosting has no server to read the query string, so this does what listing.py would have done.
const query = new URLSearchParams(location.search);
const form = document.querySelector("form.filters");
const rows = [...document.querySelectorAll("[data-rows] > *")];
const filters = [...form.querySelectorAll("select")].map((select) => select.name);
const terms = (query.get("q") ?? "").toLowerCase().split(/\s+/);

for (const field of form.querySelectorAll("[name]")) field.value = query.get(field.name) ?? "";

for (const row of rows) {
  const words = row.textContent.toLowerCase();
  row.hidden = !(
    filters.every((name) => !query.get(name) || row.dataset[name] === query.get(name)) &&
    terms.every((term) => words.includes(term))
  );
}
const matching = rows.filter((row) => !row.hidden).length;
document.querySelector("[data-matching]").textContent = matching.toLocaleString("en");
document.querySelector("[data-nothing]").hidden = matching > 0;

for (const heading of document.querySelectorAll("th[data-sort]")) {
  const name = heading.dataset.sort;
  const direction = [`-${name}`, null, name].indexOf(query.get("sort") ?? "") - 1;
  const next = new URLSearchParams(query);
  next.set("sort", direction === 1 ? `-${name}` : name);
  heading.querySelector("a").search = next;
  if (Math.abs(direction) !== 1) continue;
  heading.ariaSort = direction === 1 ? "ascending" : "descending";
  const { compare } = new Intl.Collator("en", { numeric: true });
  const key = (row) => row.dataset[name].replace(/^-1$/, "");
  rows.sort((a, b) => direction * compare(key(a), key(b)));
  for (const row of rows) row.parentNode.append(row);
}
