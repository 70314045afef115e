import type { ComponentChildren } from "preact";
import { ErrorNotice } from "./controls.tsx";

/** How the work behind a card is going. */
export interface Progress {
  busy?: boolean;
  rough?: boolean;
  error?: string;
}

export interface CardProps {
  title: string;
  note?: ComponentChildren;
  wide?: boolean;
  progress?: Progress;
  tools?: ComponentChildren;
  children?: ComponentChildren;
}

export function Card({ title, note, wide, progress, tools, children }: CardProps) {
  return (
    <section class={wide ? "card wide" : "card"} aria-label={title} aria-busy={progress?.busy ?? false}>
      <header>
        <div class="grow">
          <h2>{title}</h2>
          {note && <p>{note}</p>}
        </div>
        {progress?.rough && (
          <span class="badge faint" title="From a few sampled fights. A closer answer is on its way.">
            rough
          </span>
        )}
        {tools}
      </header>
      <ErrorNotice text={progress?.error} />
      {children}
    </section>
  );
}

export function Empty({ children }: { children: ComponentChildren }) {
  return (
    <div class="card wide empty">
      <p>{children}</p>
    </div>
  );
}
