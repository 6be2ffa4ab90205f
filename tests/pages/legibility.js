// What is hard to read on the page: text of too little contrast, and numbers that break or are cut.
() => {
    const pen = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
    const paint = (colour, opacity = 1) => {
        Object.assign(pen, {fillStyle: colour, globalAlpha: opacity}).fillRect(0, 0, 1, 1);
        const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map(v => v / 255)
            .map(v => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const around = e => e ? [...around(e.parentElement ?? e.getRootNode().host), e] : [];
    const contrast = element => {
        let behind = paint("white"), opacity = 1;
        for (const style of around(element).map(e => getComputedStyle(e))) {
            opacity *= style.opacity;
            behind = paint(style.backgroundColor, opacity);
        }
        const {fill, fillOpacity, color} = getComputedStyle(element);
        const ink = element instanceof SVGElement ? paint(fill, opacity * fillOpacity) : paint(color, opacity);
        return Math.max(ink / behind, behind / ink);
    };
    // Text on a bar or a cell lies on a shape, whose colour Plotly itself allows for.
    const skipped = "style, script, canvas, :disabled, #js-plotly-tester, .heatmap-label, .bartext-inside";
    const roots = [document.body, ...[...document.querySelectorAll("*")].flatMap(e => e.shadowRoot ?? [])];
    const faults = [];
    let measured = 0;
    for (const walker of roots.map(root => document.createTreeWalker(root, NodeFilter.SHOW_TEXT))) {
        while (walker.nextNode()) {
            const node = walker.currentNode, element = node.parentElement, text = node.data.trim();
            const shows = {opacityProperty: true, visibilityProperty: true};
            if (!text || !element?.checkVisibility(shows) || element.closest(skipped)) continue;
            measured++;
            if (contrast(element) < 4.5) faults.push(`${contrast(element).toFixed(1)}: ${text}`);
            for (const found of node.data.matchAll(/-?\d[\d.,e\u2060-]*\d/g)) {
                const range = new Range();
                range.setStart(node, found.index);
                range.setEnd(node, found.index + found[0].length);
                const lines = new Set([...range.getClientRects()].map(box => Math.round(box.top)));
                const isCut = getComputedStyle(element).textOverflow == "ellipsis"
                    && element.scrollWidth > element.clientWidth;
                if (!(element instanceof SVGElement) && (lines.size > 1 || isCut))
                    faults.push(`broken: ${found[0]}`);
            }
        }
    }
    return {measured, faults};
}
