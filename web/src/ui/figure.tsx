import type { ComponentChildren } from "preact";

/** One headline number, for a dl of class figures. */
export function Figure({
  name,
  value,
  lead,
  children,
}: {
  name: string;
  value: string;
  lead?: boolean;
  children?: ComponentChildren;
}) {
  return (
    <div class={lead ? "lead" : undefined} data-figure={name}>
      <dt>{name}</dt>
      <dd>
        <strong>{value}</strong> <span>{children}</span>
      </dd>
    </div>
  );
}
