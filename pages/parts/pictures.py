"""Any chart as a picture for print. It is all done in the browser, by the page's own Plotly."""

from html import escape

import streamlit as st

HTML = """
<dialog aria-label="Download this chart">
  <form method="dialog">
    <img alt="The chart as it will be saved">
    <div class="fields">
      <label>Chart <select name="chart"></select></label>
      <label>Title <input name="heading"></label>
      <label>Label across <input name="x"></label>
      <label>Label up <input name="y"></label>
      <label class="tick"><input type="checkbox" name="noted"> <span></span></label>
      <textarea name="note" rows="4" aria-label="Text under the title"></textarea>
      <div class="buttons">
        <button name="png" class="first" autofocus>PNG</button>
        <button name="svg">SVG</button>
        <button name="copy">Copy</button>
        <button name="leave">Close</button>
      </div>
    </div>
  </form>
</dialog>
"""
CSS = """
dialog {
    box-sizing: border-box; width: 64rem; max-width: 96vw; padding: 1.25rem; border-radius: 0.75rem;
    border: 1px solid var(--st-border-color);
    color: var(--st-text-color); background: var(--st-background-color);
}
dialog::backdrop {background: #0008}
form {display: flex; flex-wrap: wrap; gap: 1.25rem; align-items: start}
img {flex: 9 1 30rem; min-width: 0; aspect-ratio: 640 / 440; outline: 1px solid #8884}
.fields {flex: 1 1 17rem; min-width: 0; display: flex; flex-direction: column; gap: 0.7rem}
label:not([hidden]) {display: grid; gap: 0.2rem; font-size: 0.9rem}
label.tick:not([hidden]) {display: flex; align-items: center}
input, select, textarea, button {
    min-width: 0; padding: 0.5rem 0.7rem; font: inherit; color: inherit; border-radius: 0.5rem;
    border: 1px solid var(--st-border-color); background: var(--st-secondary-background-color);
    accent-color: var(--st-primary-color);
}
textarea {font-size: 0.9rem; resize: vertical}
.buttons {display: flex; gap: 0.5rem}
button {flex: 1; cursor: pointer; background: none}
button.first {color: var(--st-background-color); background: var(--st-text-color)}
"""
SCRIPT = r"""
// As wide as a page's text, and at 300 dots an inch, which a chunk after the PNG's header states.
const SIZE = {width: 640, height: 440}, SCALE = 300 / 96, HEADER = 33;
const DPI = "000000097048597300002e2300002e230178a53f76".match(/../g).map(h => parseInt(h, 16));
const FONT = "Arial, Helvetica, sans-serif";
const AXIS = {showline: true, linecolor: "#444", ticks: "outside", gridcolor: "#ebebeb"};
const TEMPLATE = {layout: {
    font: {family: FONT, size: 13, color: "#111"},
    paper_bgcolor: "white", plot_bgcolor: "white",
    xaxis: {...AXIS, title: {standoff: 10}}, yaxis: {...AXIS, title: {standoff: 10}},
}};

// Plotly reads tags, templates and mathematics in a title.
const safe = text => text.replace(/[&<>$%]/g, sign => `&#${sign.charCodeAt(0)};`);
const unsafe = (text = "") =>
    new DOMParser().parseFromString(text.replaceAll("<br>", ""), "text/html").body.textContent;

// Plotly wraps no text. A word that is wider than the picture is broken too.
function wrapped(text, size, room) {
    const ruler = new OffscreenCanvas(1, 1).getContext("2d"), lines = [];
    ruler.font = `${size}px ${FONT}`;
    const fits = words => ruler.measureText(words).width < room;
    for (const line of text.split("\n").filter(Boolean)) {
        lines.push("");
        for (const piece of line.split(/(?<= )/).flatMap(word => fits(word) ? word : [...word])) {
            lines.push(...fits(lines.at(-1) + piece) ? [lines.pop() + piece] : [piece]);
        }
    }
    const html = lines.map(line => safe(line.trim())).join("<br>");
    return [{text: html, font: {size}}, 1.3 * size * lines.length];
}

function forPrint(chart, {heading, x, y}, note) {
    const {sliders, updatemenus, selections, ...layout} = chart.layout;
    const [title, above] = wrapped(heading, 16, 600), [subtitle, below] = wrapped(note, 13, 600);
    return {
        data: chart.data.filter(trace => trace.visible !== "legendonly")
            .map(({selectedpoints, ...trace}) => trace),
        layout: {
            ...layout, ...SIZE, template: TEMPLATE,
            title: {...title, subtitle, x: 0.5, y: 1 - 26 / SIZE.height, yanchor: "bottom"},
            margin: {l: 20, r: 24, t: 30 + above + below, b: 20},
            xaxis: {...layout.xaxis, title: wrapped(x, 14, 480)[0]},
            yaxis: {...layout.yaxis, title: wrapped(y, 14, 300)[0]},
            legend: {...layout.legend, x: 0, yref: "container", y: 0.01, yanchor: "bottom"},
        },
    };
}

async function fileOf(figure, format) {
    const how = {...SIZE, format, imageDataOnly: true, scale: format === "png" ? SCALE : 1};
    const drawn = await Plotly.toImage(figure, how);
    if (format === "svg") return new Blob([drawn], {type: "image/svg+xml"});
    const png = Uint8Array.from(atob(drawn), letter => letter.charCodeAt(0)), type = "image/png";
    return new Blob([png.slice(0, HEADER), Uint8Array.from(DPI), png.slice(HEADER)], {type});
}

// By chart, the wording that the user has typed.
const typed = new Map();

export default ({parentElement}) => {
    const dialog = parentElement.querySelector("dialog"), preview = dialog.querySelector("img");
    const form = dialog.querySelector("form"), fields = form.elements;
    fields.copy.hidden = !navigator.clipboard; // which takes https, or this computer
    let charts, wording, offered, timer;
    const chart = () => charts[fields.chart.selectedIndex];
    const figure = () => forPrint(chart(), wording, wording.noted ? fields.note.value : "");
    const draw = async () => preview.src = await Plotly.toImage(figure(), {format: "svg", ...SIZE});

    function choose() {
        const {meta, xaxis, yaxis} = chart().layout;
        const own = {heading: meta, x: unsafe(xaxis?.title?.text), y: unsafe(yaxis?.title?.text)};
        const key = JSON.stringify(own);
        wording = typed.get(key) ?? typed.set(key, {...own, noted: false}).get(key);
        for (const name in own) fields[name].value = wording[name];
        fields.note.hidden = !(fields.noted.checked = wording.noted);
        draw();
    }

    function open(wanted) {
        charts = [...document.querySelectorAll("[role=figure] .js-plotly-plot")];
        if (!charts.length) return;
        wanted ??= charts.reduce((a, b) => b.offsetHeight > a.offsetHeight ? b : a);
        fields.chart.replaceChildren(...charts.map(chart => new Option(chart.layout.meta)));
        fields.chart.selectedIndex = charts.indexOf(wanted);
        fields.chart.parentElement.hidden = charts.length < 2;
        const note = document.querySelector(".chart-note");
        fields.noted.nextElementSibling.textContent = note?.title ?? "A note under the title";
        if (offered !== note?.textContent) fields.note.value = (offered = note?.textContent) ?? "";
        preview.removeAttribute("src");
        choose();
        dialog.showModal();
    }

    form.oninput = ({target}) => {
        if (target === fields.chart) return choose();
        for (const name of ["heading", "x", "y"]) wording[name] = fields[name].value;
        fields.note.hidden = !(wording.noted = fields.noted.checked);
        clearTimeout(timer);
        timer = setTimeout(draw, 200);
    };
    form.onsubmit = async event => {
        const format = event.submitter.name;
        if (format === "leave") return;
        event.preventDefault();
        if (format === "copy") {
            const item = new ClipboardItem({"image/png": fileOf(figure(), "png")});
            const told = navigator.clipboard.write([item]).then(() => "Copied", () => "Refused");
            fields.copy.textContent = await told;
            return setTimeout(() => fields.copy.textContent = "Copy", 2000);
        }
        const href = URL.createObjectURL(await fileOf(figure(), format));
        const name = wording.heading.match(/[\p{L}\p{N}]+/gu)?.join(" ").slice(0, 60) ?? "chart";
        Object.assign(document.createElement("a"), {href, download: `${name}.${format}`}).click();
        setTimeout(() => URL.revokeObjectURL(href), 60_000);
    };
    // Streamlit would take a typed R as its shortcut for a rerun.
    dialog.onkeydown = dialog.onkeyup = event => event.stopPropagation();

    // A chart's tools show when it is pointed at or has the focus, and only then get one more.
    function equip({target}) {
        const plot = target.closest?.(".js-plotly-plot");
        const tools = plot?.querySelector(".modebar-group");
        if (!tools || tools.querySelector(".picture")) return;
        const tool = tools.lastElementChild.cloneNode(true), camera = Plotly.Icons.camera;
        tool.className = "modebar-btn picture";
        tool.ariaLabel = tool.dataset.title = "Download as PNG or SVG";
        tool.querySelector("svg").setAttribute("viewBox", "0 0 1000 1000");
        tool.querySelector("path").setAttribute("d", camera.path);
        tool.querySelector("path").setAttribute("transform", camera.transform);
        tool.onclick = () => open(plot);
        tools.append(tool);
    }

    const mounted = new AbortController(), until = {signal: mounted.signal, capture: true};
    for (const name of ["pointerover", "focusin"]) document.addEventListener(name, equip, until);
    document.addEventListener("picture", () => {
        // The menu closes, so the focus has to come back to its button.
        document.querySelector(".st-key-export button").focus();
        open();
    }, until);
    return () => mounted.abort();
};
"""
# Out of the page's flow, but not hidden, or the dialog could not show.
ASIDE = ".st-key-pictures, .stElementContainer:has(.chart-note) {position: absolute}"
_mount = st.components.v2.component("pictures", html=HTML, css=CSS, js=SCRIPT)


def offer() -> None:
    """Once on a page, for all of its charts."""
    st.html(f"<style>{ASIDE}</style>")
    _mount(key="pictures")


def note(label: str, lines: list[str]) -> None:
    """What a picture from this page can have under its title."""
    text = escape("\n".join(lines))
    st.html(f'<span hidden class="chart-note" title="{escape(label)}">{text}</span>')
