/** The open shader: its listing and diagnostics, and the views that follow each edit. */

import { type Diagnostic, describeLocation } from "shaderlith";
import { CodePane, placeOf } from "./code.js";
import { byId, copyOnClick, download, element, MOST_ROWS, printable } from "./dom.js";
import { Engine, messageOf } from "./engine.js";
import * as highlight from "./highlight.js";
import type { Values } from "./preview/constants.js";
import { Preview } from "./preview/preview.js";
import { Tabs } from "./tabs.js";
import type { Opened, Shader } from "./tasks.js";

/** The pause in typing after which the text is assembled. */
const PAUSE_MILLISECONDS = 150;
/** The library's own limit. A larger file is refused before it is read. */
const LARGEST_FILE = 128 << 20;
const MOST_MEMBERS = 10_000;

const BINARY_EXTENSIONS: Record<string, string> = { spirv: "spv", d3d9: "cso", tgsi: "tokens" };

export class Workbench {
  readonly #engine = new Engine();
  readonly #editor = new CodePane(byId("editor"), "Listing");
  readonly #tabs = new Tabs();
  readonly #preview = new Preview();
  #name = "";
  #pause: number | undefined;

  constructor() {
    copyOnClick(byId("copy-listing"), () => this.#editor.text);
    byId("download-listing").onclick = () => download(`${this.#name}.txt`, this.#editor.text);
  }

  /** `constants` are the first values of the preview's fields. */
  openFile(name: string, file: Blob, constants: Values = {}): Promise<void> {
    const list = byId<HTMLSelectElement>("members");
    list.hidden = true;
    byId("name").textContent = printable(name);

    return this.#busy(async () => {
      if (file.size > LARGEST_FILE)
        throw new Error("the file has more than 128 MiB: `shaderlith scan` takes any size");
      const bytes = new Uint8Array(await file.arrayBuffer());
      const members = await this.#engine.call("members", bytes);
      if (members.length === 0) return this.#open(name, bytes, constants);

      const options = members.slice(0, MOST_MEMBERS).map(({ stage, format, offset }, index) => {
        const label = `${index + 1} of ${members.length}: ${stage ?? format} at 0x${offset.toString(16)}`;
        return element("option", {}, label);
      });
      list.replaceChildren(...options);
      list.hidden = false;

      const openChosen = (): Promise<void> =>
        this.#open(`${name}.${list.selectedIndex}`, members[list.selectedIndex]?.bytes ?? bytes, constants);
      list.onchange = () => this.#busy(openChosen);
      return openChosen();
    });
  }

  async #open(name: string, bytes: Shader["bytes"], constants: Values): Promise<void> {
    const opened = await this.#engine.call("open", bytes);
    this.#name = name;
    this.#preview.reset(constants);

    const onEdit = (): void => {
      window.clearTimeout(this.#pause);
      this.#engine.cancel();
      byId("source").ariaBusy = "true";
      this.#pause = window.setTimeout(() => this.#busy(() => this.#edit(opened)), PAUSE_MILLISECONDS);
    };
    this.#editor.show(opened.listing, highlight.assembly, opened.isEditable ? onEdit : undefined);
    this.#editor.skipComments();
    this.#report(opened.diagnostics);
    this.#follow(opened, opened.listing);
  }

  async #edit({ bytes, listing }: Opened): Promise<void> {
    const text = this.#editor.text;
    const shader = await this.#engine.call("edit", text, { bytes, listing });
    this.#report(shader.diagnostics);

    // While a line is half typed, the last good results stay, dimmed.
    byId("results").classList.toggle("stale", !shader.inspection);
    byId<HTMLButtonElement>("download-binary").disabled = !shader.inspection;
    if (shader.inspection) this.#follow(shader, text);
  }

  #follow(shader: Shader, listing: string): void {
    const format = shader.inspection?.format ?? "";
    const button = byId<HTMLButtonElement>("download-binary");
    button.hidden = format === "root_signature";
    button.disabled = !shader.inspection;
    button.onclick = () => download(`${this.#name}.${BINARY_EXTENSIONS[format] ?? format}`, shader.bytes);

    byId("results").classList.remove("stale");
    this.#tabs.show(this.#name, shader);
    this.#preview.show(shader, listing);
  }

  #report(diagnostics: Diagnostic[]): void {
    const shown = diagnostics.slice(0, MOST_ROWS);
    this.#editor.mark(shown);
    byId("diagnostics").replaceChildren(...shown.map((it) => this.#item(it)));

    const counts = (["error", "warning"] as const).flatMap((severity) => {
      const count = diagnostics.filter((it) => it.severity === severity).length;
      return count === 0 ? [] : [`${count} ${severity}${count === 1 ? "" : "s"}`];
    });
    byId("status").textContent = counts.join(", ") || "No problems";
  }

  #item(diagnostic: Diagnostic): HTMLElement {
    const { severity, location, message } = diagnostic;
    const item = element("li", { className: severity }, `${severity}: ${message}`);
    const place = placeOf(diagnostic);
    if (place) {
      item.prepend(
        element("button", { type: "button", onclick: () => this.#editor.goTo(place) }, `line ${place.line}`),
      );
    } else if (location !== "unknown") {
      item.append(` (at ${describeLocation(location)})`);
    }
    return item;
  }

  async #busy(work: () => Promise<void>): Promise<void> {
    window.clearTimeout(this.#pause);
    byId("source").ariaBusy = "true";
    byId("status").textContent = "Working…";
    try {
      await work();
    } catch (error) {
      this.#report([
        { code: "unreadable", severity: "error", location: "unknown", message: messageOf(error) },
      ]);
      byId("results").classList.add("stale");
    }
    byId("source").ariaBusy = "false";
  }
}
