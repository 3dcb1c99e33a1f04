// Reports the point under a click or a tap. Plotly's own selection takes the point that was last hovered, which under
// a finger is the one tapped before, and Streamlit drops a selection that repeats or whose figure has been redrawn.

const SLIP = { mouse: 4, finger: 12 }; // pixels; a pointer that moves further is dragging

function nearestPoint(plot, event) {
  const { xaxis, yaxis, hoverdistance } = plot._fullLayout;
  const area = event.target.getBoundingClientRect();
  let reach = hoverdistance < 0 ? Infinity : hoverdistance;
  let nearest = null;
  for (const trace of plot._fullData.filter((one) => one.visible === true && one.customdata)) {
    trace.customdata.forEach((customdata, n) => {
      const across = area.left + xaxis.d2p(trace.x[n]) - event.clientX;
      const down = area.top + yaxis.d2p(trace.y[n]) - event.clientY;
      const distance = Math.hypot(across, down);
      if (distance <= reach) {
        reach = distance;
        nearest = { customdata: ArrayBuffer.isView(customdata) ? Array.from(customdata) : customdata };
      }
    });
  }
  return nearest;
}

export default function ({ parentElement, setTriggerValue }) {
  const block = parentElement.closest("[data-testid=stVerticalBlock]");
  // The chart may be redrawn between a press and its release, so the press outlives this call.
  block.onpointerdown = (down) => {
    const point = down.isPrimary && down.button === 0 && down.target.matches(".nsewdrag")
      && nearestPoint(down.target.closest(".js-plotly-plot"), down);
    if (!point) return;
    const press = new AbortController();
    const slip = down.pointerType === "mouse" ? SLIP.mouse : SLIP.finger;
    const release = (up) => {
      press.abort();
      const moved = Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY);
      if (up.type === "pointerup" && moved <= slip) setTriggerValue("tap", point);
    };
    for (const type of ["pointerup", "pointercancel"]) {
      window.addEventListener(type, release, { capture: true, signal: press.signal });
    }
  };
}
