/**
 * Moving pieces from where they were to where they are, so that no board animates anything itself.
 *
 * An element with `data-piece` is the same piece wherever it is drawn. One that appears comes from the `data-place`
 * that its `data-from` names, and one that disappears goes to that of its `data-to`.
 */

import { Component, type ComponentChildren, createRef } from "preact";

const GLIDE = { duration: 320, easing: "cubic-bezier(.2, .7, .3, 1)" };
const isStill = matchMedia("(prefers-reduced-motion: reduce)");

type Pieces = Map<string, { element: HTMLElement; box: DOMRect }>;

/** Pieces move when `moment` changes. */
export class Motion extends Component<{ moment: unknown; children: ComponentChildren }> {
  readonly #root = createRef<HTMLDivElement>();
  readonly #leaving = createRef<HTMLDivElement>();

  override getSnapshotBeforeUpdate({ moment }: { moment: unknown }): Pieces | undefined {
    return moment === this.props.moment || isStill.matches ? undefined : this.#pieces();
  }

  override componentDidUpdate(_props: unknown, _state: unknown, before?: Pieces): void {
    if (!before) return;
    for (const running of this.#root.current?.getAnimations({ subtree: true }) ?? []) {
      if (running.id === "glide") running.cancel();
    }
    const now = this.#pieces();
    for (const [name, { element, box }] of now) {
      const origin = before.get(name)?.box ?? this.#place(element.dataset.from);
      const frames = origin && [{ translate: offset(box, origin, element) }, { translate: "0 0" }];
      if (frames && frames[0]?.translate !== "0px 0px") element.animate(frames, { ...GLIDE, id: "glide" });
    }
    for (const [name, { element, box }] of before) {
      const goal = now.has(name) ? undefined : this.#place(element.dataset.to);
      if (goal) this.#sendOff(element, box, goal);
    }
  }

  override render() {
    return (
      <>
        <div class="board-pieces" ref={this.#root}>
          {this.props.children}
        </div>
        <div class="board-leaving" ref={this.#leaving} inert />
      </>
    );
  }

  #pieces(): Pieces {
    const found = [...(this.#root.current?.querySelectorAll<HTMLElement>("[data-piece]") ?? [])];
    return new Map(
      found.map((element) => [`${element.dataset.piece}`, { element, box: element.getBoundingClientRect() }]),
    );
  }

  #place(name?: string): DOMRect | undefined {
    return name
      ? this.#root.current?.querySelector(`[data-place="${name}"]`)?.getBoundingClientRect()
      : undefined;
  }

  #sendOff(element: HTMLElement, box: DOMRect, goal: DOMRect): void {
    const layer = this.#leaving.current;
    if (!layer) return;
    const copy = layer.appendChild(element.cloneNode(true) as HTMLElement);
    const { x, y } = layer.getBoundingClientRect();
    Object.assign(copy.style, { left: `${box.x - x}px`, top: `${box.y - y}px`, width: `${box.width}px` });
    const end = { translate: offset(box, goal, copy), scale: 0.4, opacity: 0 };
    copy.animate([{}, end], GLIDE).onfinish = () => copy.remove();
  }
}

/** From one box's centre to another's, in the element's own units, which inside an SVG are not pixels. */
function offset(from: DOMRect, to: DOMRect, element: Element): string {
  const parent = element.parentNode;
  const inSvg = parent instanceof SVGGraphicsElement ? parent.getScreenCTM()?.inverse() : undefined;
  const [start, end] = [from, to].map((box) =>
    new DOMPoint(box.x + box.width / 2, box.y + box.height / 2).matrixTransform(inSvg),
  ) as [DOMPoint, DOMPoint];
  const [across, down] = [end.x - start.x, end.y - start.y].map((each) => Math.round(each * 10) / 10 || 0);
  return `${across}px ${down}px`;
}
