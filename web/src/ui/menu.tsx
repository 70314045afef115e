import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";

export interface Section {
  title: string;
  items: { name: string; label?: string; doc?: string }[];
}

interface Props {
  label: string;
  text: string;
  placeholder?: string;
  sections: Section[];
  onPick: (name: string) => void;
}

const MOST_SHOWN = 200;
const WIDTH = 360;

/** A button that opens a list of names, which typing narrows. The arrows move through it, and Enter takes one. */
export function Menu({ label, text, placeholder = "Find", sections, onPick }: Props) {
  const [search, setSearch] = useState<string>();
  const [active, setActive] = useState(0);
  const id = useId();
  const opener = useRef<HTMLButtonElement>(null);
  const input = useRef<HTMLInputElement>(null);
  const open = search !== undefined;
  useLayoutEffect(() => input.current?.focus(), [open]);

  const found = (open ? sections : [])
    .map(({ title, items }) => ({
      title,
      items: items
        .filter(({ name, label = "" }) => `${name} ${label}`.toLowerCase().includes(search?.toLowerCase() ?? ""))
        .slice(0, MOST_SHOWN),
    }))
    .filter(({ items }) => items.length > 0);
  const choices = found.flatMap(({ items }) => items);
  useLayoutEffect(() => document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: "nearest" }), [id, active]);
  const show = (text?: string) => {
    setSearch(text);
    setActive(0);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const move = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }[event.key];
    if (move && !open) show("");
    else if (move) setActive((active) => Math.max(0, Math.min(choices.length - 1, active + move)));
    else if (event.key === "Escape") close();
    else if (event.key === "Enter" && event.target === input.current) close(choices[active]?.name ?? search);
    else return;
    event.preventDefault();
  };
  const nearRightEdge = open && (opener.current?.getBoundingClientRect().left ?? 0) > innerWidth - WIDTH;
  const close = (name?: string) => {
    opener.current?.focus();
    setSearch(undefined);
    if (name) onPick(name);
  };
  return (
    <span
      class="menu"
      onKeyDown={onKeyDown}
      onFocusOut={(event) => event.currentTarget.contains(event.relatedTarget as Node | null) || setSearch(undefined)}
    >
      <button ref={opener} class="quiet" aria-label={label} aria-expanded={open} onClick={() => show(open ? undefined : "")}>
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
            placeholder={placeholder}
            value={search}
            aria-controls={id}
            aria-activedescendant={`${id}-${active}`}
            onInput={(event) => show(event.currentTarget.value)}
          />
          <div id={id} role="listbox" aria-label={label}>
            {found.map(({ title, items }) => (
              <>
                <h3>{title}</h3>
                {items.map((item) => (
                  <button
                    id={`${id}-${choices.indexOf(item)}`}
                    role="option"
                    tabIndex={-1}
                    aria-selected={item === choices[active]}
                    value={item.name}
                    onClick={() => close(item.name)}
                  >
                    {item.label ?? item.name}{" "}
                    <span class="faint">
                      {item.label && item.name} {item.doc}
                    </span>
                  </button>
                ))}
              </>
            ))}
          </div>
        </div>
      )}
    </span>
  );
}
