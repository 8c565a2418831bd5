"""Bars of seconds, as an SVG that reads on a light or a dark page."""


def chart(results):
    """Draws two panels. `results` maps each one's title to the seconds of each command."""
    longest = max(seconds for panel in results.values() for seconds in panel.values())
    height = 50 + 26 * max(map(len, results.values()))
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="760" height="{height}" font-family="sans-serif" font-size="14">',
             f'<rect width="760" height="{height}" rx="6" fill="#fff"/>']
    for x, (title, panel) in zip((10, 390), results.items()):
        parts.append(f'<text x="{x + 92}" y="24" font-weight="bold">{title}, seconds</text>')
        for row, (name, seconds) in enumerate(sorted(panel.items(), key=lambda item: item[1])):
            y, width = 38 + 26 * row, round(220 * seconds / longest)
            colour = "#0b6bcb" if name == "xtink" else "#b4bcc6"
            parts += [f'<text x="{x + 84}" y="{y + 14}" text-anchor="end">{name}</text>',
                      f'<rect x="{x + 92}" y="{y}" width="{width}" height="18" fill="{colour}"/>',
                      f'<text x="{x + 98 + width}" y="{y + 14}">{seconds:.2f}</text>']
    return "\n".join(parts + ["</svg>\n"])
