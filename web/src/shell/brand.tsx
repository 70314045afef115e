// The two ends of the bar across the top, which the workbench and reports share.
import { useLayoutEffect, useState } from "preact/hooks";

export function Brand({ ruleset }: { ruleset: string }) {
  return (
    <div class="brand">
      <svg
        width="22"
        height="22"
        viewBox="0 0 24 24"
        fill="currentColor"
        stroke="currentColor"
        stroke-width="2"
        stroke-linecap="round"
        stroke-linejoin="round"
        aria-hidden="true"
      >
        <path d="M2 7h20M9 3v4M5 7v5M19 7v4M2 14h6l1 7H1z" />
        <circle cx="19" cy="13" r="1.8" />
      </svg>
      Steelyard <span class="faint">{ruleset}</span>
    </div>
  );
}

const KEY = "steelyard-theme";

export function ThemeButton() {
  const [theme, setTheme] = useState(() => localStorage.getItem(KEY));
  useLayoutEffect(() => {
    if (theme) document.documentElement.dataset.theme = theme;
  }, [theme]);
  const flip = () => {
    const dark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    const next = dark ? "light" : "dark";
    setTheme(next);
    localStorage.setItem(KEY, next);
  };
  return (
    <button class="quiet" aria-label="Switch between light and dark" title="Light or dark" onClick={flip}>
      <svg width="16" height="22" viewBox="0 0 16 16" aria-hidden="true">
        <circle cx="8" cy="8" r="6.5" fill="none" stroke="currentColor" stroke-width="1.5" />
        <path d="M8 1.5a6.5 6.5 0 0 1 0 13z" fill="currentColor" />
      </svg>
    </button>
  );
}
