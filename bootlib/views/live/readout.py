"""An explorer's numbers and messages, as HTML and as plain text."""

import math
from html import escape
from numbers import Integral, Real
from typing import Any

from bootlib.views.live.canvas import Numbers

# The first rule hides the still picture, which is the next output, while the explorer is live.
CSS = """<style>
.jp-OutputArea-child:has(.bootlib-explorer) + .jp-OutputArea-child { display: none }
.bootlib-explorer { max-width: 844px }
.bootlib-explorer .widget-html-content { line-height: 1.35 }
.bootlib-numbers { display: flex; flex-wrap: wrap; gap: 4px; margin: 2px 0 }
.bootlib-numbers > div { flex: 1 1 auto; padding: 4px 10px; background: #8881; border-radius: 4px }
.bootlib-numbers b { display: block; font-size: 1.15em; font-variant-numeric: tabular-nums }
.bootlib-numbers table { width: 100%; background: #8881; border-radius: 4px; text-align: right }
.bootlib-numbers th { font-weight: normal; padding: 2px 8px }
.bootlib-numbers td { font-weight: bold; padding: 2px 8px }
.bootlib-messages { min-height: 1.4em }
.bootlib-messages p { border-left: 4px solid #B2182B; padding-left: 8px; margin: 2px 0 }
.bootlib-working { position: absolute; top: 40%; left: 42%; z-index: 1 }
.bootlib-working b { padding: 8px 16px; border-radius: 4px; background: #222; color: white }
</style>"""


def written(value: Any) -> str:
    """A number, an interval or a remark as the read-out shows it.

    >>> written(0.0607426), written(12000), written(12345.6), written((2.994, 3.19467))
    ('0.06074', '12,000', '12,346', '2.994 to 3.195')
    """
    if isinstance(value, str):
        return value
    if isinstance(value, dict):
        return "; ".join(f"{label} {written(each)}" for label, each in value.items())
    if isinstance(value, Real):
        whole = isinstance(value, Integral) or 999.95 <= abs(float(value)) < 1e12
        return f"{value:,.0f}" if whole else f"{value:#.4g}"
    low, high = value
    if low != high and abs(high - low) < abs(high) / 50:  # four figures would blur the two ends
        places = max(0, 2 - math.floor(math.log10(abs(high - low))))
        return f"{low:,.{places}f} to {high:,.{places}f}"
    return f"{written(low)} to {written(high)}"


def as_html(numbers: Numbers, warnings: list[str], notes: list[str]) -> str:
    """A tile for each number and a table row for each dict of them; then warnings and notes."""
    tiles, heads, rows = "", "", ""
    for label, value in numbers.items():
        if isinstance(value, dict):
            heads = _wrap("th", "", *value)
            rows += f"<tr>{_wrap('th', label)}{_wrap('td', *value.values())}</tr>"
        else:
            tiles += f"<div>{escape(label)}{_wrap('b', value)}</div>"
    table = f"<table><tr>{heads}</tr>{rows}</table>" if rows else ""
    return (
        f'<div class="bootlib-numbers">{tiles}{table}</div>'
        f'<div class="bootlib-messages">{_wrap("p", *warnings)}{escape(" ".join(notes))}</div>'
    )


def _wrap(tag: str, *values: Any) -> str:
    return "".join(f"<{tag}>{escape(written(value))}</{tag}>" for value in values)


def as_text(numbers: Numbers, warnings: list[str], notes: list[str]) -> str:
    """The same, a line each."""
    lines = [f"{label}: {written(value)}" for label, value in numbers.items()]
    return "\n".join(lines + warnings + notes)
