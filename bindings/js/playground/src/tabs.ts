/** The views of a shader. Only the one in front is made. */

import { CodePane } from "./code.js";
import { byId, copyOnClick, download, element } from "./dom.js";
import { Engine, messageOf } from "./engine.js";
import * as facts from "./facts.js";
import * as highlight from "./highlight.js";
import type { Output, Shader } from "./tasks.js";

const TABS = ["Summary", "Bindings", "Layouts", "HLSL", "WGSL", "SPIR-V"] as const;
type Tab = (typeof TABS)[number];

export class Tabs {
  readonly #engine = new Engine();
  readonly #code = new CodePane(byId("output"), "Translation");
  readonly #buttons = TABS.map((tab) =>
    element("button", { type: "button", role: "tab", id: `tab-${tab}` }, tab),
  );
  #current: Tab = "Summary";
  #shown: { name: string; shader: Shader } | undefined;

  constructor() {
    byId("tabs").append(...this.#buttons);
    copyOnClick(byId("copy"), () => this.#code.text);

    for (const [index, button] of this.#buttons.entries()) {
      button.onclick = () => this.#select(index);
      button.onkeydown = (event) => {
        const moves: Record<string, number> = {
          ArrowLeft: index - 1,
          ArrowRight: index + 1,
          Home: 0,
          End: -1,
        };
        const next = moves[event.key];
        if (next === undefined) return;
        event.preventDefault();
        this.#select((next + TABS.length) % TABS.length)?.focus();
      };
    }
    this.#select(0);
  }

  show(name: string, shader: Shader): void {
    this.#shown = { name, shader };
    void this.#refresh();
  }

  #select(chosen: number): HTMLElement | undefined {
    this.#current = TABS[chosen] ?? "Summary";
    for (const [index, button] of this.#buttons.entries()) {
      button.ariaSelected = String(index === chosen);
      button.tabIndex = index === chosen ? 0 : -1;
    }
    byId("panel").setAttribute("aria-labelledby", `tab-${this.#current}`);
    void this.#refresh();
    return this.#buttons[chosen];
  }

  async #refresh(): Promise<void> {
    if (!this.#shown) return;
    this.#engine.cancel();
    byId("panel").ariaBusy = "true";
    try {
      await this.#fill(this.#shown.name, this.#shown.shader);
    } catch (error) {
      this.#showFacts([element("p", { className: "error" }, messageOf(error))]);
    }
    byId("panel").ariaBusy = "false";
  }

  async #fill(name: string, { bytes, inspection }: Shader): Promise<void> {
    if (!inspection) return this.#showFacts([], "This file cannot be read. The diagnostics say why.");

    switch (this.#current) {
      case "Summary":
        return this.#showFacts(facts.summary(inspection));
      case "Layouts":
        return this.#showFacts(facts.layouts(inspection), "The file describes no buffer.");
      case "Bindings": {
        const translated = await this.#engine.call("translated", bytes);
        const tables = facts.bindings(translated ? [translated] : inspection.interfaces);
        return this.#showFacts(tables, "Nothing is bound.");
      }
      case "HLSL":
        return this.#showCode(bytes, "hlsl", `${name}.hlsl`);
      case "WGSL":
        return this.#showCode(bytes, "wgsl", `${name}.wgsl`);
      case "SPIR-V":
        return this.#showCode(bytes, "spirv", `${name}.spv`);
    }
  }

  #showFacts(nodes: Node[], ifEmpty = ""): void {
    byId("facts").replaceChildren(...(nodes.length > 0 ? nodes : [element("p", {}, ifEmpty)]));
    this.#reveal("facts");
  }

  async #showCode(bytes: Shader["bytes"], to: Output, fileName: string): Promise<void> {
    const { text, file } = await this.#engine.call("output", bytes, to);
    this.#reveal("output");
    this.#code.show(text, to === "spirv" ? highlight.assembly : highlight.source);
    byId("download").onclick = () => download(fileName, file);
  }

  #reveal(pane: "facts" | "output"): void {
    byId("facts").hidden = pane !== "facts";
    byId("output").hidden = pane !== "output";
    byId("actions").hidden = pane !== "output";
  }
}
