import uPlot from "../../vendor/uplot/uPlot.esm.js";
import { clockTime, fill, percent } from "./format.js";

const AXIS = { stroke: "#565d6e", grid: { stroke: "#eceef3", width: 1 }, ticks: { show: false } };
const TIME_STEPS = [5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 86400, 604800, 2592000];
const [YES, NO, OWN] = ["#0b6b57", "#a3410f", "#b25e00"];

export class PriceChart {
  #levels = new Map();
  #trades = new Map();
  #now = 0;
  #plot = null;

  constructor(element, outcomes) {
    this.element = element;
    this.outcomes = outcomes;
    this.show = outcomes.isYesNo ? percent : (level) => outcomes.valueAt(level * (outcomes.count - 1) + 0.5);
    new ResizeObserver(() => this.#resize()).observe(element);
  }

  add(points) {
    for (const [tick, level] of points) this.#levels.set(tick, level);
  }

  // The person's own trades. Hearing of one twice marks it once.
  mark(trades) {
    for (const [tick, level, contract, shares] of trades) {
      this.#trades.set(`${tick} ${contract} ${shares > 0}`, { tick, level, contract, isBuy: shares > 0 });
    }
    this.element.dataset.ownTrades = this.#trades.size;
  }

  draw(now = this.#now) {
    this.#now = now;
    if (!this.#plot || !this.element.clientWidth || !this.#levels.size) return;
    const ticks = [...this.#levels.keys()].sort((a, b) => a - b);
    const levels = ticks.map((tick) => this.#levels.get(tick));
    this.#plot.setData([[...ticks, Math.max(now, ticks.at(-1))], [...levels, levels.at(-1)]]);
    const ends = { first: this.show(levels[0]), last: this.show(levels.at(-1)) };
    this.element.setAttribute("aria-label", fill(this.outcomes.text.chart, ends));
  }

  // Made when it is first seen, as an event may have a hundred markets.
  #resize() {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!width) return;
    this.#plot ??= new uPlot(this.#options(), [[], []], this.element);
    this.#plot.setSize({ width, height });
    this.draw();
  }

  #options() {
    const { isYesNo } = this.outcomes;
    const around = (_, low, high) => [Math.max(0, (low ?? 0) - 0.05), Math.min(1, (high ?? 1) + 0.05)];
    const quarters = (_, __, low, high) => [0, 0.25, 0.5, 0.75, 1].map((part) => low + part * (high - low));
    return {
      width: 300, height: 150, legend: { show: false }, cursor: { show: false }, padding: [8, 16, 0, 0],
      scales: { x: { time: false, range: (_, __, last) => [0, Math.max(30, last)] }, y: { range: isYesNo ? [0, 1] : around } },
      axes: [
        { ...AXIS, size: 28, space: 70, incrs: TIME_STEPS, values: (_, ticks) => ticks.map(clockTime) },
        { ...AXIS, size: isYesNo ? 46 : 64, splits: quarters, values: (_, levels) => levels.map(this.show) },
      ],
      series: [{}, {
        stroke: "#3340a8", fill: isYesNo ? "#3340a814" : undefined, width: 2,
        points: { show: false }, paths: uPlot.paths.stepped({ align: 1 }),
      }],
      hooks: { draw: [(plot) => this.#drawTrades(plot)] },
    };
  }

  #drawTrades(plot) {
    const { ctx } = plot;
    const size = 6 * uPlot.pxRatio;
    ctx.save();
    Object.assign(ctx, { strokeStyle: "#fff", lineWidth: uPlot.pxRatio });
    for (const { tick, level, contract, isBuy } of this.#trades.values()) {
      const [x, y] = [plot.valToPos(tick, "x", true), plot.valToPos(level, "y", true)];
      const tip = isBuy ? -size : size;
      const triangle = new Path2D(`M${x} ${y + tip}l${size} ${-1.7 * tip}h${-2 * size}z`);
      ctx.fillStyle = !this.outcomes.isYesNo ? OWN : contract === "1" ? YES : NO;
      ctx.fill(triangle);
      ctx.stroke(triangle);
    }
    ctx.restore();
  }
}
