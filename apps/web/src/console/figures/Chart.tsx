import "./chart.css";
import { useState } from "preact/hooks";
import { number } from "../../words";
import { figures } from "../../words/console/figures";
import { dayName } from "../parts/formats";
import { type Day, highest, type Measure, summary } from "./measures";

const HEIGHT = 100;

/** One measure, as a bar for each day. The day under the pointer is read out in place of the summary. */
export function Chart({ days, measure }: { days: Day[]; measure: Measure }) {
  const [pointed, setPointed] = useState<number>();
  const values = days.map((day) => day[measure] ?? 0n);
  const [high, low] = [highest([0n, ...values]), -highest([0n, ...values.map((each) => -each)])];
  const y = (value: bigint) => (high === low ? HEIGHT : (HEIGHT * Number(high - value)) / Number(high - low));
  const [first, last] = [days[0], days.at(-1)].map((each) => (each ? dayName(each.day) : ""));
  const { kind, value } = summary(days, measure);
  const day = days[pointed ?? -1];
  return (
    <figure class="panel chart">
      <figcaption>
        <span class="muted">{figures[measure]()}</span>
        <b>{number(day ? (day[measure] ?? 0) : value)}</b>
        <small class="muted">{day ? dayName(day.day) : figures[kind]()}</small>
      </figcaption>
      <small class="muted scale">{high > 0 && number(high)}</small>
      <svg
        viewBox={`0 0 ${days.length} ${HEIGHT}`}
        preserveAspectRatio="none"
        role="img"
        aria-label={figures.chart({ measure: figures[measure](), low, high })}
        onPointerMove={({ currentTarget, clientX }) => {
          const { left, width } = currentTarget.getBoundingClientRect();
          setPointed(Math.floor(((clientX - left) / width) * days.length));
        }}
        onPointerLeave={() => setPointed(undefined)}
      >
        <path class="top" d={`M0 0H${days.length}`} />
        {values.map((each, index) => (
          <rect
            key={index}
            class={index === pointed ? "pointed" : each < 0 ? "below" : ""}
            x={index + 0.1}
            width={0.8}
            y={Math.min(y(each), y(0n))}
            height={Math.abs(y(each) - y(0n))}
          />
        ))}
        <path d={`M0 ${y(0n)}H${days.length}`} />
      </svg>
      {low < 0 && <small class="muted scale">{number(low)}</small>}
      <small class="muted ends">
        <span>{first}</span>
        <span>{last}</span>
      </small>
    </figure>
  );
}
