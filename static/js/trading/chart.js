import uPlot from "../../vendor/uplot/uPlot.esm.js";
import { clockTime, percent } from "./format.js";

const AXIS = { stroke: "#565d6e", grid: { stroke: "#eceef3", width: 1 }, ticks: { show: false } };
const TIME_STEPS = [5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 86400, 604800, 2592000];

export class PriceChart {
  #levels = new Map();
  #now = 0;

  constructor(element, label) {
    this.element = element;
    this.plot = new uPlot({
      width: 300, height: 150, legend: { show: false }, cursor: { show: false }, padding: [8, 16, 0, 0],
      scales: { x: { time: false, range: (_, __, last) => [0, Math.max(30, last)] }, y: { range: [0, 1] } },
      axes: [
        { ...AXIS, size: 28, space: 70, incrs: TIME_STEPS, values: (_, ticks) => ticks.map(clockTime) },
        { ...AXIS, size: 46, splits: () => [0, 0.25, 0.5, 0.75, 1], values: (_, levels) => levels.map(percent) },
      ],
      series: [{}, {
        label, stroke: "#3340a8", fill: "#3340a814", width: 2,
        points: { show: false }, paths: uPlot.paths.stepped({ align: 1 }),
      }],
    }, [[], []], element);
    new ResizeObserver(() => this.#resize()).observe(element);
  }

  add(points) {
    for (const [tick, level] of points) this.#levels.set(tick, level);
  }

  draw(now = this.#now) {
    this.#now = now;
    if (!this.element.clientWidth || !this.#levels.size) return;
    const ticks = [...this.#levels.keys()].sort((a, b) => a - b);
    const levels = ticks.map((tick) => this.#levels.get(tick));
    this.plot.setData([[...ticks, Math.max(now, ticks.at(-1))], [...levels, levels.at(-1)]]);
  }

  #resize() {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (width) this.plot.setSize({ width, height });
    this.draw();
  }
}
