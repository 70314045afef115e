import { useLayoutEffect, useRef, useState } from "preact/hooks";

export interface Section {
  title: string;
  items: { name: string; doc?: string }[];
}

interface Props {
  label: string;
  text: string;
  sections: Section[];
  onPick: (name: string) => void;
}

const MOST_SHOWN = 200;
const WIDTH = 360;

/** A button that opens a list of names, which typing narrows. Enter takes the first. */
export function Menu({ label, text, sections, onPick }: Props) {
  const [search, setSearch] = useState<string>();
  const opener = useRef<HTMLButtonElement>(null);
  const input = useRef<HTMLInputElement>(null);
  const open = search !== undefined;
  useLayoutEffect(() => input.current?.focus(), [open]);

  const found = (open ? sections : [])
    .map(({ title, items }) => ({
      title,
      items: items.filter(({ name }) => name.toLowerCase().includes(search?.toLowerCase() ?? "")),
    }))
    .filter(({ items }) => items.length > 0);
  const nearRightEdge = open && (opener.current?.getBoundingClientRect().left ?? 0) > innerWidth - WIDTH;
  const close = (name?: string) => {
    opener.current?.focus();
    setSearch(undefined);
    if (name) onPick(name);
  };
  return (
    <span
      class="menu"
      onKeyDown={(event) => event.key === "Escape" && close()}
      onFocusOut={(event) => event.currentTarget.contains(event.relatedTarget as Node | null) || setSearch(undefined)}
    >
      <button ref={opener} class="quiet" aria-label={label} aria-expanded={open} onClick={() => setSearch(open ? undefined : "")}>
        {text}
      </button>
      {open && (
        // Keeping the focus in the search box matters in Safari, where a pressed button does not take it.
        <div
          class={nearRightEdge ? "menu-list leftward" : "menu-list"}
          onMouseDown={(event) => event.target === input.current || event.preventDefault()}
        >
          <input
            ref={input}
            type="search"
            aria-label="Find"
            placeholder="Find"
            value={search}
            onInput={(event) => setSearch(event.currentTarget.value)}
            onKeyDown={(event) => {
              if (event.key !== "Enter") return;
              event.preventDefault();
              close(found[0]?.items[0]?.name ?? search);
            }}
          />
          {found.map(({ title, items }) => (
            <>
              <h3>{title}</h3>
              {items.slice(0, MOST_SHOWN).map(({ name, doc }) => (
                <button value={name} onClick={() => close(name)}>
                  {name} <span class="faint">{doc}</span>
                </button>
              ))}
            </>
          ))}
        </div>
      )}
    </span>
  );
}
