import { createContext, type ComponentChildren } from "preact";
import { useContext } from "preact/hooks";
import { ErrorNotice } from "./controls.tsx";

/** How the work behind a card is going. */
export interface Progress {
  busy?: boolean;
  rough?: boolean;
  /** What is shown answers an earlier request. */
  stale?: boolean;
  error?: string;
}

/** The progress of a card that shows more of another's answer, whose error is told there. */
export const following = ({ busy, rough, stale }: Progress): Progress => ({ busy, rough, stale });

/** Busy only until an answer has caught up, if roughly. Lesser cards wait for that, since drawing them would delay it. */
export const untilShown = ({ busy, stale }: Progress): Progress => ({ busy: busy && stale });

/** The progress of a card that is made from several answers. */
export function together(...all: Progress[]): Progress {
  const any = (key: keyof Progress) => all.some((progress) => progress[key]);
  return { busy: any("busy"), rough: any("rough"), stale: any("stale"), error: all.find(({ error }) => error)?.error };
}

/** Whether no result can be brought up to date, because the files are broken or the server is away. */
export const Stalled = createContext(false);

export interface CardProps {
  title: string;
  note?: ComponentChildren;
  wide?: boolean;
  progress?: Progress;
  tools?: ComponentChildren;
  children?: ComponentChildren;
}

export function Card({ title, note, wide, progress, tools, children }: CardProps) {
  const stale = (useContext(Stalled) && progress) || progress?.stale;
  return (
    <section class={`card${wide ? " wide" : ""}${stale ? " stale" : ""}`} aria-label={title} aria-busy={progress?.busy ?? false}>
      <header>
        <div class="grow">
          <h2>{title}</h2>
          {note && <p>{note}</p>}
        </div>
        {stale && (
          <span class="badge bad stale-mark" title="This is from before the last change.">
            stale
          </span>
        )}
        {progress?.rough && !stale && (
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
