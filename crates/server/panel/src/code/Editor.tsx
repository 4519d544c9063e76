import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { javascriptLanguage } from "@codemirror/lang-javascript";
import { bracketMatching, indentOnInput, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, Transaction } from "@codemirror/state";
import { Decoration, EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { useEffect, useEffectEvent, useRef } from "react";
import css from "../styles/editor.css?inline";

const LANGUAGES = { javascript: javascriptLanguage, toml: StreamLanguage.define(toml) };
const marked = new Compartment();
const sheet = new CSSStyleSheet();
sheet.replaceSync(css);

/** Chromium would wrap what is typed over a selection in an inline style, which the policy refuses. */
const typeOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    const { state } = view;
    if (inputType !== "insertText" || !data || state.selection.main.empty || state.readOnly) return false;
    view.dispatch(state.replaceSelection(data), { userEvent: "input.type" });
    return true;
  },
});

export interface Mark {
  from: number;
  to: number;
  /** A selected mark is scrolled into view. */
  kind: "selected" | "locked";
}

interface Props {
  label: string;
  text: string;
  language?: keyof typeof LANGUAGES;
  /** Without it, the text cannot be edited. */
  onChange?: (text: string) => void;
  onPoint?: (from: number, to: number) => void;
  marks?: Mark[];
}

/** It lives in a shadow root, where CodeMirror styles itself in a way that the Content-Security-Policy allows. */
export function Editor({ label, text, language = "javascript", onChange, onPoint, marks }: Props) {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const isReadOnly = !onChange;

  const onUpdate = useEffectEvent((state: EditorState, transactions: readonly Transaction[]) => {
    const own = transactions.filter((it) => !it.annotation(Transaction.remote));
    if (own.some((it) => it.docChanged)) onChange?.(state.doc.toString());
    if (own.some((it) => it.selection)) onPoint?.(state.selection.main.from, state.selection.main.to);
  });

  useEffect(() => {
    if (!host.current) return;
    const root = host.current.shadowRoot ?? host.current.attachShadow({ mode: "open" });
    if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets.push(sheet);
    const extensions = [
      [LANGUAGES[language], syntaxHighlighting(classHighlighter), bracketMatching(), indentOnInput()],
      [lineNumbers(), highlightSpecialChars(), history(), EditorView.lineWrapping, marked.of([])],
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
      EditorState.readOnly.of(isReadOnly),
      typeOverSelection,
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of(({ state, transactions }) => onUpdate(state, transactions)),
    ];
    const created = (view.current = new EditorView({ parent: root, root, extensions }));
    return () => created.destroy();
  }, [label, language, isReadOnly]);

  useEffect(() => {
    const doc = view.current?.state.doc;
    if (!doc || doc.toString() === text) return;
    const annotations = [Transaction.remote.of(true), Transaction.addToHistory.of(doc.length > 0)];
    view.current?.dispatch({ changes: { from: 0, to: doc.length, insert: text }, annotations });
  });

  useEffect(() => {
    if (!view.current || !marks) return;
    const ranges = marks
      .filter(({ from, to }) => from < to)
      .map(({ from, to, kind }) => Decoration.mark({ class: kind }).range(from, to));
    const effects = [marked.reconfigure(EditorView.decorations.of(Decoration.set(ranges, true)))];
    const selected = marks.find(({ kind }) => kind === "selected");
    if (selected && !view.current.hasFocus) effects.push(EditorView.scrollIntoView(selected.from, { yMargin: 60 }));
    view.current.dispatch({ effects });
  }, [marks]);

  return <div ref={host} className="editor" />;
}
