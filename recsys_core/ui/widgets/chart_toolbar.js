// Adds "Save as image" to every chart's toolbar. Plotly's own button goes when tables' export is turned off, and it
// would save a chart at whatever size the screen gives it, with no title.

const SLIDE = { width: 1920, height: 1080, margin: 48, titleSize: 48, titleRoom: 124 };
// The chart is laid out this high and then enlarged, type and all. Only a long list of named rows gets more room.
const LAYOUT_HEIGHT = { least: 340, most: 440, perRow: 15, aroundRows: 120 };
const FONT = "Arial, Helvetica, sans-serif"; // an image cannot use the page's web font
const LABEL = "Save as image";
const ICON = `<svg viewBox="0 0 24 24" class="icon" height="1em" width="1em">
  <path d="M9 2h6v8h5l-8 8-8-8h5zM2 20h20v3H2z"/></svg>`;

function layoutHeight(layout) {
  const { least, most, perRow, aroundRows } = LAYOUT_HEIGHT;
  const rows = layout.yaxis?.tickvals?.length ?? 0;
  return Math.max(least, Math.min(layout.height, most), aroundRows + perRow * rows);
}

function slideLayout(plot, ink, paper) {
  const layout = structuredClone(plot.layout);
  const inked = (font) => ({ ...font, family: FONT, color: ink });
  for (const name of Object.keys(layout).filter((key) => /^[xy]axis/.test(key))) {
    const axis = layout[name];
    axis.tickfont = inked(axis.tickfont);
    axis.title = { ...axis.title, font: inked(axis.title?.font) };
  }
  return { ...layout, font: inked(layout.font), paper_bgcolor: paper, plot_bgcolor: paper };
}

async function drawSlide(plot, title) {
  const { color: ink, backgroundColor: paper } = getComputedStyle(plot.closest("[data-testid=stApp]"));
  const { margin, titleSize, titleRoom } = SLIDE;
  const [width, height] = [SLIDE.width - 2 * margin, SLIDE.height - titleRoom - margin];
  const scale = height / layoutHeight(plot.layout);
  const picture = new Image();
  picture.src = await window.Plotly.toImage(
    { data: plot.data, layout: slideLayout(plot, ink, paper) },
    { format: "png", width: width / scale, height: height / scale, scale },
  );
  await picture.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: SLIDE.width, height: SLIDE.height });
  const pen = canvas.getContext("2d");
  pen.fillStyle = paper;
  pen.fillRect(0, 0, SLIDE.width, SLIDE.height);
  pen.drawImage(picture, margin, titleRoom, width, height);
  Object.assign(pen, { fillStyle: ink, font: `bold ${titleSize}px ${FONT}`, textBaseline: "top" });
  pen.fillText(title, margin, margin, width);
  return canvas;
}

async function save(plot) {
  const title = plot.closest("[role=figure]").getAttribute("aria-label");
  const words = title.normalize("NFKC").toLowerCase().replace(/['’]/g, "").match(/[\p{L}\p{N}]+/gu) ?? [];
  const canvas = await drawSlide(plot, title);
  const download = `${["tastemap", ...words.slice(0, 12)].join("-")}.png`;
  Object.assign(document.createElement("a"), { href: canvas.toDataURL("image/png"), download }).click();
}

function addButtons() {
  for (const bar of document.querySelectorAll(".modebar:not(:has(.save-chart))")) {
    bar.insertAdjacentHTML("afterbegin", `<div class="modebar-group">
      <button type="button" class="modebar-btn save-chart" data-title="${LABEL}" aria-label="${LABEL}">${ICON}</button>
    </div>`);
    bar.querySelector(".save-chart").onclick = () => save(bar.closest(".js-plotly-plot"));
  }
}

export default function () {
  const observer = new MutationObserver(addButtons);
  observer.observe(document.body, { childList: true, subtree: true });
  addButtons();
  return () => observer.disconnect();
}
