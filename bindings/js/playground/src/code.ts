/** A pane of code. It draws only the lines in view, so any length will do. */

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { type Language, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, type Diagnostic as Mark, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { Diagnostic } from "shaderlith";

type Place = { line: number; column: number };

export function placeOf({ location }: Diagnostic): Place | null {
  return location !== "unknown" && "text" in location ? location.text : null;
}

export class CodePane {
  readonly #view: EditorView;
  readonly #label: string;

  constructor(parent: HTMLElement, label: string) {
    this.#view = new EditorView({ parent });
    this.#label = label;
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** Without `onEdit` the text is read-only. */
  show(doc: string, language: Language, onEdit?: () => void): void {
    // Tab is left to the browser, so that the keyboard can leave the pane.
    const extensions = [
      lineNumbers(),
      highlightSpecialChars(),
      history(),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
      language,
      syntaxHighlighting(classHighlighter),
      onEdit ? lintGutter() : [],
      EditorState.readOnly.of(!onEdit),
      EditorView.contentAttributes.of({ "aria-label": this.#label }),
      EditorView.updateListener.of((update) => update.docChanged && onEdit?.()),
      // A dropped file is opened by the page, not inserted as text.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
    ];
    this.#view.setState(EditorState.create({ doc, extensions }));
  }

  /** A compiler's listing starts with pages of comments, which the other views say better. */
  skipComments(): void {
    const firstCode = /^[^/;\n]/m.exec(this.#view.state.sliceDoc(0, 1 << 16))?.index ?? 0;
    const isLong = this.#view.state.doc.lineAt(firstCode).number > 10;
    if (isLong) this.#view.dispatch({ effects: EditorView.scrollIntoView(firstCode, { y: "start" }) });
  }

  mark(diagnostics: Diagnostic[]): void {
    const marks = diagnostics.flatMap((diagnostic): Mark[] => {
      const place = placeOf(diagnostic);
      if (!place) return [];
      const from = this.#offset(place);
      const to = this.#view.state.wordAt(from)?.to ?? from;
      return [{ from, to, severity: diagnostic.severity, message: diagnostic.message }];
    });
    this.#view.dispatch(setDiagnostics(this.#view.state, marks));
  }

  goTo(place: Place): void {
    this.#view.dispatch({ selection: { anchor: this.#offset(place) }, scrollIntoView: true });
    this.#view.focus();
  }

  #offset({ line, column }: Place): number {
    const { doc } = this.#view.state;
    const { from, to } = doc.line(Math.min(Math.max(line, 1), doc.lines));
    return Math.min(from + Math.max(column - 1, 0), to);
  }
}
