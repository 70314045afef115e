// The text editor of the Rules view. It is a bundle of its own, since it is as large as the rest of the page.
import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { bracketMatching, HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { Annotation, EditorState, type Text } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

/** A place as Steelyard gives it: from 1, with columns in Unicode characters. */
export interface Place {
  line: number;
  column: number;
}

export interface Mark extends Place {
  /** 0 for the rest of the line. */
  length: number;
  message: string;
}

export interface Editor {
  setText(text: string): void;
  setMarks(marks: Mark[]): void;
  goTo(place: Place): void;
  destroy(): void;
}

interface Options {
  parent: HTMLElement;
  path: string;
  text: string;
  readOnly: boolean;
  onChange(before: string, after: string): void;
}

const colours = HighlightStyle.define([
  { tag: tags.definition(tags.propertyName), color: "var(--accent)" },
  { tag: tags.comment, color: "var(--faint)", fontStyle: "italic" },
  { tag: [tags.separator, tags.punctuation, tags.bracket], color: "var(--faint)" },
]);

const fromOutside = Annotation.define<boolean>();

function offset(doc: Text, { line, column }: Place): number {
  const { from, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  return (
    from +
    Array.from(text)
      .slice(0, Math.max(0, column - 1))
      .join("").length
  );
}

const lineEndOf = (text: string) => (text.includes("\r\n") && !/(?<!\r)\n/.test(text) ? "\r\n" : "\n");

export function createEditor({ parent, path, text, readOnly, onChange }: Options): Editor {
  // A file of CRLF lines is edited without its CRs and gets them back. In a mixed file they stay in the text.
  let lineEnd = lineEndOf(text);
  const fileText = (doc: Text) => doc.toString().replaceAll("\n", lineEnd);
  const view = new EditorView({
    parent,
    doc: text.replaceAll(lineEnd, "\n"),
    extensions: [
      EditorState.lineSeparator.of("\n"),
      EditorView.clipboardInputFilter.of((text) => text.replaceAll("\r\n", "\n")),
      EditorState.readOnly.of(readOnly),
      EditorView.contentAttributes.of({ "aria-label": path }),
      lineNumbers(),
      lintGutter(),
      history(),
      bracketMatching(),
      highlightActiveLineGutter(),
      highlightSelectionMatches(),
      syntaxHighlighting(colours),
      /\.(csv|tsv)$/i.test(path) ? [] : yaml(),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, indentWithTab]),
      EditorView.updateListener.of((update) => {
        if (update.docChanged && !update.transactions.some((change) => change.annotation(fromOutside))) {
          onChange(fileText(update.startState.doc), fileText(update.state.doc));
        }
      }),
    ],
  });
  return {
    setText(text) {
      lineEnd = lineEndOf(text);
      const [before, after] = [view.state.doc.toString(), text.replaceAll(lineEnd, "\n")];
      if (before === after) return;
      // Replacing only what differs keeps the cursor and the scroll where they are.
      const shorter = Math.min(before.length, after.length);
      let [head, tail] = [0, 0];
      while (head < shorter && before[head] === after[head]) head++;
      while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
      view.dispatch({
        changes: { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) },
        // It is a step of the history like any other. Left out, undoing would apply older steps to text that they were not made for.
        annotations: [fromOutside.of(true), isolateHistory.of("full")],
      });
    },
    setMarks(marks) {
      const { doc } = view.state;
      const diagnostics = marks.map((mark) => ({
        from: offset(doc, mark),
        to: offset(doc, { line: mark.line, column: mark.column + (mark.length || Infinity) }),
        severity: "error" as const,
        message: mark.message,
      }));
      view.dispatch(setDiagnostics(view.state, diagnostics));
    },
    goTo(place) {
      const anchor = offset(view.state.doc, place);
      view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
      view.focus();
    },
    destroy: () => view.destroy(),
  };
}
