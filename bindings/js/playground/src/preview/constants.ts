/** The fields through which a shader's constant buffers are edited. */

import type { Binding, Inspection } from "shaderlith";
import { element } from "../dom.js";
import { registerName } from "../facts.js";

/** The lanes of each field, by its label. */
export type Values = Record<string, number[]>;

/** Up to four numbers in a row. */
interface Field {
  label: string;
  offset: number;
  type: "float" | "int";
  first: number[];
}

const ROW_BYTES = 16;
const MOST_FIELDS = 128;
const LARGEST_BUFFER = 1 << 17;

/** What a job calls a resource. */
export function keyOf(binding: Binding): string {
  return binding.register ? registerName(binding.register) : `${binding.set}.${binding.binding}`;
}

/** Ones, and for a matrix the identity, leave most shaders something to show. */
function rows(label: string, offset: number, size: number, type: string, isMatrix: boolean): Field[] {
  const count = Math.min(Math.ceil(size / ROW_BYTES), MOST_FIELDS);
  return Array.from({ length: count }, (_, row) => {
    const lanes = Math.min(4, Math.floor((size - row * ROW_BYTES) / 4));
    return {
      label: count === 1 ? label : `${label}[${row}]`,
      offset: offset + row * ROW_BYTES,
      type: /int|bool|dword/.test(type) ? "int" : "float",
      first: Array.from({ length: lanes }, (_, lane) => Number(!isMatrix || lane === row % 4)),
    };
  });
}

/** A member that has members of its own is edited through them. */
function leaves<T extends { depth: number }>(members: T[]): T[] {
  return members.filter((it, index) => (members[index + 1]?.depth ?? 0) <= it.depth).slice(0, MOST_FIELDS);
}

function namedFields(binding: Binding, { buffers, blocks, constants }: Inspection): Field[] {
  const buffer = buffers?.find((it) => it.name === binding.name);
  if (buffer) {
    const used = leaves(buffer.fields.filter((it) => it.used));
    return used.flatMap((it) => rows(it.name, it.offset, it.size, it.type, /\dx\d/.test(it.type)));
  }

  const block = blocks?.find((it) => it.set === binding.set && it.binding === binding.binding);
  if (block) {
    const members = leaves(block.rows.filter((it) => it.path !== null));
    return members.flatMap((it) =>
      rows(it.path ?? "", it.offset, it.size, it.type ?? "", /m\d|x\d/.test(it.type ?? "")),
    );
  }

  // Direct3D 9's float registers are the first buffer.
  const floats = keyOf(binding) === "b0" ? constants?.filter((it) => it.set === "c") : [];
  return (floats ?? []).flatMap((it) =>
    rows(it.name, it.index * ROW_BYTES, it.count * ROW_BYTES, "float", it.rows > 1),
  );
}

/** Without names, the rows up to the last that the listing reads. */
function plainFields(binding: Binding, listing: string): Field[] {
  let last = 0;
  for (const [, row] of listing.matchAll(/\b(?:cb\d+\[|CONST(?:\[\d+\])?\[|(?<!def )c)(\d+)\b/g)) {
    last = Math.max(last, Number(row));
  }
  const all = rows("", 0, Math.min(binding.size ?? 0, (last + 1) * ROW_BYTES), "float", false);
  return all.map((field, row) => ({ ...field, label: `${keyOf(binding)}[${row}]` }));
}

export class Constants {
  readonly #buffers: { binding: Binding; fields: Field[] }[];

  /** `values` outlives this object, so that what was typed survives an edit of the code. */
  constructor(
    inspection: Inspection,
    listing: string,
    private readonly values: Map<string, number[]>,
  ) {
    const bindings = inspection.interfaces[0]?.bindings ?? [];
    const uniform = bindings.filter((it) => it.used && it.kind === "uniform_buffer" && it.count === 1);
    this.#buffers = uniform.slice(0, 16).map((binding) => {
      const named = namedFields(binding, inspection);
      return {
        binding,
        fields: (named.length > 0 ? named : plainFields(binding, listing)).slice(0, MOST_FIELDS),
      };
    });
  }

  /** The words of each buffer, by its key. */
  contents(): Map<string, Uint32Array<ArrayBuffer>> {
    const filled = this.#buffers.map(({ binding, fields }) => {
      const words = new Uint32Array(Math.ceil(Math.min(binding.size ?? ROW_BYTES, LARGEST_BUFFER) / 4));
      for (const field of fields) {
        const view = field.type === "float" ? new Float32Array(words.buffer) : new Int32Array(words.buffer);
        for (const [lane, value] of this.#lanes(field).entries()) view[field.offset / 4 + lane] = value;
      }
      return [keyOf(binding), words] as const;
    });
    return new Map(filled);
  }

  controls(onChange: () => void): HTMLElement[] {
    return this.#buffers
      .flatMap(({ fields }) => fields)
      .map((field) => {
        const inputs = this.#lanes(field).map((value, lane) => {
          const ariaLabel = field.first.length === 1 ? field.label : `${field.label}.${"xyzw"[lane]}`;
          const step = field.type === "float" ? "0.01" : "1";
          const input = element("input", { type: "number", step, value: String(value), ariaLabel });
          input.oninput = () => {
            this.values.set(field.label, this.#lanes(field).with(lane, input.valueAsNumber || 0));
            onChange();
          };
          return input;
        });
        return element("div", {}, element("span", { title: field.label }, field.label), ...inputs);
      });
  }

  #lanes(field: Field): number[] {
    return field.first.map((first, lane) => this.values.get(field.label)?.[lane] ?? first);
  }
}
