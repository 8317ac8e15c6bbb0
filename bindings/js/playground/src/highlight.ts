/** Colours for the listings and the source languages. They need no more than a look at each word. */

import { StreamLanguage, type StringStream } from "@codemirror/language";

type Rule = [pattern: RegExp, token: string | null];

const NUMBER: Rule = [/^(0x[\da-f]+|\d+\.?\d*(e[+-]?\d+)?)\w*/i, "number"];
const STRING: Rule = [/^"(\\.|[^"\\])*"?/, "string"];
const WORD: Rule = [/^[\w.]+/, null];

const ASSEMBLY: Rule[] = [
  [/^(\/\/|;).*/, "comment"],
  STRING,
  [/^[%!@][\w.]+/, "typeName"],
  [/^Op[A-Z]\w*/, "keyword"],
  NUMBER,
  [/^([a-z]{1,2}\d+|o[A-Z]\w*|[A-Z]+(?=\[))\b/, "typeName"],
  WORD,
];

const KEYWORDS =
  "alias break case cbuffer const continue continuing default diagnostic discard do else enable false fn for " +
  "groupshared if in inout let loop out override packoffset register return static struct switch true var while";

const SOURCE: Rule[] = [
  [/^\/\/.*/, "comment"],
  STRING,
  [/^[@#]\w+/, "meta"],
  [new RegExp(`^(${KEYWORDS.replaceAll(" ", "|")})\\b`), "keyword"],
  [
    /^((bool|int|uint|half|float|double)(\d(x\d)?)?|void|[fiu](16|32)|(vec\d|mat\dx\d)[fiuh]?|array|atomic)\b/,
    "typeName",
  ],
  [/^((RW)?(Texture|\w*Buffer)\w*|Sampler\w*State|texture_\w+|sampler(_comparison)?)\b/, "typeName"],
  NUMBER,
  [/^\w+/, null],
];

function byRules(rules: Rule[], stream: StringStream): string | null {
  const rule = rules.find(([pattern]) => stream.match(pattern));
  if (!rule) stream.next();
  return rule?.[1] ?? null;
}

export const source = StreamLanguage.define({ token: (stream) => byRules(SOURCE, stream) });

export const assembly = StreamLanguage.define({
  token(stream) {
    // The mnemonic is a line's first word, which in TGSI follows a number.
    const isFirst = stream.pos < 80 && /^\s*(\d+:\s*)?$/.test(stream.string.slice(0, stream.pos));
    return isFirst && stream.match(/^[a-z_]\w*/i) ? "keyword" : byRules(ASSEMBLY, stream);
  },
});
