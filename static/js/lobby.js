import { Stream } from "./stream.js";

const lobby = document.getElementById("lobby");

new Stream(lobby.dataset.socket, {
  onMessage({ state, starts_at: startsAt }) {
    const rescheduled = startsAt !== undefined && (startsAt ?? "") !== lobby.dataset.startsAt;
    if (rescheduled || (state && state !== "scheduled")) location.reload();
  },
  onStatus(isLive) {
    lobby.querySelector("[data-offline]").hidden = isLive;
  },
});
