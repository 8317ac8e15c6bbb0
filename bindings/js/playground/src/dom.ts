/** Building the page. Strings always become text nodes, so a name from a file is never markup. */

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found as T;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.map((child) => (typeof child === "string" ? printable(child) : child)));
  return made;
}

/** Shows the characters that would end a line or reverse the text around them. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, (it) => `\\u{${it.codePointAt(0)?.toString(16)}}`);
}

/** More rows than this would hold up the page, and nobody reads them. */
export const MOST_ROWS = 1000;

export type Cell = string | number | false | null | undefined;

/** A heading over rows, without the columns that are empty. Nothing if there are no rows. */
export function table(heading: string, labels: string[], rows: Cell[][]): Node[] {
  const shown = rows
    .slice(0, MOST_ROWS)
    .map((row) => row.map((cell) => (cell === 0 ? "0" : String(cell || ""))));
  const columns = labels.map((_, column) => column).filter((column) => shown.some((row) => row[column]));
  if (columns.length === 0) return [];

  const line = (tag: "th" | "td", cells: string[]): Node =>
    element("tr", {}, ...columns.map((column) => element(tag, {}, cells[column] ?? "")));
  const head = labels.some(Boolean) ? [line("th", labels)] : [];
  const rest = rows.length > shown.length ? [element("p", {}, `and ${rows.length - shown.length} more`)] : [];
  return [
    element("h3", {}, heading),
    element("table", {}, ...head, ...shown.map((row) => line("td", row))),
    ...rest,
  ];
}

export function download(name: string, contents: BlobPart): void {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  element("a", { href, download: name.replace(/[^\w.-]+/g, "_") }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function copyOnClick(button: HTMLElement, text: () => string): void {
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(text());
      button.textContent = "Copied";
    } catch {
      button.textContent = "Not allowed";
    }
    setTimeout(() => button.replaceChildren("Copy"), 1200);
  };
}
