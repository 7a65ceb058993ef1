// The practice page: the real page's markets, answered over HTTP.

import { Floor } from "./floor.js";
import { setText } from "./format.js";

const RETRY_AFTER_MS = 2000;

const page = document.getElementById("trading");
const floor = new Floor(page, send);
const headers = { "X-CSRFToken": page.querySelector("[name=csrfmiddlewaretoken]").value };
// One at a time, so that replies come in order.
let lastRequest = ask({});

function send(order) {
  lastRequest = lastRequest.then(() => ask({ method: "POST", headers, body: JSON.stringify(order) }, order.key));
}

async function ask(options, key) {
  const reply = await fetch(page.dataset.orders, options).catch(() => null);
  if (reply?.redirected) return location.reload();
  const news = await reply?.json().catch(() => null);
  if (!news && !key) return setTimeout(() => ask(options), RETRY_AFTER_MS);
  floor.hear(news ?? { type: "rejected", key, message: floor.settings.text.not_sent });
  if (news?.type !== "update") return;
  floor.render(news.tick, "live");
  if (news.is_practised) setText(page.querySelector("[data-practised]"), floor.settings.text.practised);
}
