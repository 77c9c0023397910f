// Shows the engine's own HTML report, in a frame that can reach nothing of the page.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import { arrivalsOf, noteDrag, takeDrop } from "../state/dropping";

/** It reports its height, so that the page can scroll it and keep its place between reports. */
const FITTING = `<style>html { overflow-y: hidden; } body main { padding-block: 8px 24px; }
.maker { display: none; } body h1 { font-size: 21px; }
body .charts { grid-template-columns: repeat(auto-fill, minmax(min(100%, 330px), 1fr)); }
body .charts > :only-child:not(.wide) { grid-column: 1 / -1; max-width: 500px; }</style>
<script>
const tell = () => parent.postMessage(document.documentElement.offsetHeight, "*");
new ResizeObserver(tell).observe(document.documentElement);
tell();
</script>`;

/** The page sees no drag over a frame. Once told, it covers the frame, but a drop may come sooner. */
const PASSING_FILES = `<script>
for (const type of ["dragenter", "dragover", "drop"]) addEventListener(type, (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  parent.postMessage(type === "drop" ? [...event.dataTransfer.files] : "dragging", "*");
});
</script>`;

/** The false-alarm budget holds for one look at the trials, so only the last gets a verdict. */
const NO_VERDICT = `<style>body #verdict { color: var(--faint); } body #verdict > :nth-child(n), #verdict + .faint { display: none; }
td.good { visibility: hidden; }
#verdict::before { content: "No verdict until all trials are rolled"; font-size: 20px; }</style>`;

interface Props {
  html: string;
  isPartial: boolean;
  isStale: boolean;
}

/** Each report loads out of sight, and then takes the place of the one before. */
export function Report({ html, isPartial, isStale }: Props): JSX.Element {
  const holder = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    const frame = Object.assign(document.createElement("iframe"), {
      title: "Report",
      className: "next",
    });
    frame.sandbox.add("allow-scripts");
    frame.srcdoc = html + (isPartial ? NO_VERDICT : "") + PASSING_FILES + FITTING;
    // The oldest may finish loading, or on a slow machine none would ever be seen.
    holder.current?.querySelector(".next ~ .next")?.remove();
    holder.current?.append(frame);
  }, [html, isPartial]);

  // Each frame is marked, since an old one is still in sight while the new answer loads.
  useLayoutEffect(() => {
    const frames = [...(holder.current?.children ?? [])];
    if (isStale) for (const frame of frames) frame.classList.add("stale");
    else frames.at(-1)?.classList.remove("stale");
  }, [html, isPartial, isStale]);

  useLayoutEffect(() => {
    const listener = ({ source, data }: MessageEvent): void => {
      const frames = [...(holder.current?.querySelectorAll("iframe") ?? [])];
      const frame = frames.find(({ contentWindow }) => contentWindow === source);
      if (!frame) return;
      if (data === "dragging") noteDrag();
      if (Array.isArray(data)) takeDrop(arrivalsOf(data as File[]));
      if (typeof data !== "number") return;
      frame.style.height = `${data + 1}px`;
      if (!frame.classList.replace("next", "shown")) return;
      for (const older of frames.slice(0, frames.indexOf(frame))) older.remove();
    };
    addEventListener("message", listener);
    return (): void => removeEventListener("message", listener);
  }, []);

  return <div class="report" ref={holder} />;
}
