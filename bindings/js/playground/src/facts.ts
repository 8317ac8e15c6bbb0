/** What a shader says of itself, as tables. */

import type { Binding, Inspection, Interface, Register, Varying } from "shaderlith";
import { type Cell, table } from "./dom.js";

/** A library can have thousands of entry points or buffers, and each is a table or more. */
const MOST_TABLES = 64;

export function registerName(register: Register): string {
  return `${register.class}${register.index}${register.space ? `,space${register.space}` : ""}`;
}

function pairs(heading: string, facts: Record<string, Cell>): Node[] {
  return table(
    heading,
    ["", ""],
    Object.entries(facts).filter(([, value]) => value),
  );
}

function words(...notes: Cell[]): string {
  return notes.filter(Boolean).join(", ");
}

function tablesOf<T>(items: T[], tables: (item: T) => Node[]): Node[] {
  const rest = items.length - MOST_TABLES;
  return [
    ...items.slice(0, MOST_TABLES).flatMap(tables),
    ...(rest > 0 ? pairs("Not shown", { others: rest }) : []),
  ];
}

function varyings(heading: string, list: Varying[]): Node[] {
  const rows = list.map((it) => [
    it.name,
    it.semantic && `${it.semantic}${it.semantic_index || ""}`,
    it.builtin ?? it.location,
    it.components === 1 ? it.type : `${it.type}x${it.components}`,
    words(it.interpolation, it.sampling, it.patch && "patch"),
  ]);
  return table(heading, ["name", "semantic", "location", "type", "notes"], rows);
}

export function summary(file: Inspection): Node[] {
  const entryPoint = (it: Interface): Node[] => [
    ...pairs("Entry point", {
      name: it.entry_point,
      stage: it.stage,
      workgroup: it.workgroup_size?.join(" x "),
      features: it.features.join(", "),
    }),
    ...varyings("Inputs", it.inputs),
    ...varyings("Outputs", it.outputs),
  ];
  return [
    ...pairs("File", {
      format: file.format,
      model: file.profile ?? file.spirv_version,
      checksum: file.checksum,
      compiler: file.compiler,
      parts: file.parts
        ?.slice(0, MOST_TABLES)
        .map((part) => part.tag)
        .join(" "),
    }),
    ...table(
      "Entries",
      ["name", "size"],
      (file.entries ?? []).map((it) => [it.name, it.size]),
    ),
    ...tablesOf(file.interfaces, entryPoint),
  ];
}

function binding(it: Binding): Cell[] {
  return [
    it.name,
    it.register && registerName(it.register),
    it.set,
    it.binding,
    it.count === 1 ? it.kind : `${it.kind}[${it.count ?? ""}]`,
    it.size,
    words(
      it.dimension,
      it.arrayed && "arrayed",
      it.multisampled && "multisampled",
      it.sample_type,
      it.comparison && "comparison",
      it.format,
      it.access,
      !it.used && "unused",
    ),
  ];
}

export function bindings(interfaces: Interface[]): Node[] {
  const labels = ["name", "register", "set", "binding", "kind", "size", "notes"];
  return tablesOf(interfaces, (it) => [
    ...table(`Bindings of ${it.entry_point}`, labels, it.bindings.map(binding)),
    ...table(
      "Driver values",
      ["name", "offset"],
      it.driver_values.map((value) => [value.name, value.offset]),
    ),
  ]);
}

export function layouts({ buffers = [], blocks = [], constants = [] }: Inspection): Node[] {
  const labels = ["offset", "size", "member", "type", "notes"];
  const indented = (depth: number, name: string): string => "  ".repeat(depth) + name;
  return [
    ...tablesOf(buffers, ({ name, kind, size, fields }) => {
      const rows = fields.map((it) => [
        it.offset,
        it.size,
        indented(it.depth, it.name),
        it.elements === null ? it.type : `${it.type}[${it.elements}]`,
        !it.used && "unused",
      ]);
      return table(`${kind} ${name}, ${size} bytes`, labels, rows);
    }),
    ...tablesOf(blocks, ({ name, kind, size, rows }) => {
      const cells = rows.map((it) => [
        it.offset,
        it.size,
        indented(it.depth, it.name ?? "(padding)"),
        it.type,
      ]);
      return table(`${kind} ${name}, ${size ?? "?"} bytes`, labels, cells);
    }),
    ...table(
      "Constants",
      ["name", "registers", "first", "count", "type"],
      constants.map((it) => [it.name, it.set, it.index, it.count, `${it.type}${it.rows}x${it.columns}`]),
    ),
  ];
}
