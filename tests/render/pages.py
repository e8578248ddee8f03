"""Documents made by hand, with synthetic figures, that hold every kind of block at its fullest."""

import math

import numpy as np

from reportgen import document as d
from reportgen.results import Range, Style

RNG = np.random.default_rng(0)
MISS = d.Axis("Actual minus predicted", unit="$", signed=True)
LEAD = (
    "At face value, one more bathroom comes with $79,000 more. Like for like, the difference is probably "
    "between $8,400 less and $2,400 more. That is a link in the data, and no proof of cause. Most of the gap "
    "at face value goes with floor space and quality rating, which both rise with it. "
    "The rest goes with the year built and the neighbourhood."
)


def solid(label, value, text, strong=False, **more):
    return d.Bar(label, Range(value, math.nan, math.nan), text, strong, **more)


def waterfall(sign=1):
    names = "Floor space", "Quality rating", "Year built", "Neighbourhood", "Bedrooms"
    stops = sign * np.array([79, 39, 14, 3, -7, -3]) * 1000
    steps = tuple(
        d.Step(name, start, end, f"accounts for ${abs(start - end):,}")
        for name, start, end in zip(names, stops[:-1], stops[1:], strict=True)
    )
    last = d.Bar("Like for like", Range(stops[-1], stops[-1] - 5400, stops[-1] + 5400), "−$8,400 to +$2,400")
    return d.Waterfall(d.Axis(unit="$"), solid("At face value", stops[0], "+$79,000"), steps, last)


def drivers():
    bars = (
        solid("Month-to-month", 0.31, "31%", True, heading="Contract", aside="43%"),
        solid("One year", 0.19, "19%", aside="11%"),
        solid("Two year", 0.10, "10%", aside="3%"),
        solid("0 to 12", 0.37, "37%", True, heading="Months as a customer", aside="47%"),
        solid("13 to 48", 0.25, "25%", aside="24%"),
        solid("49 or more", 0.12, "12%", aside="10%"),
        solid("Fibre", 0.36, "36%", True, heading="Internet service", aside="42%"),
        solid("DSL", 0.21, "21%", aside="19%"),
        solid("None", 0.11, "11%", aside="7%"),
    )
    return d.Bars(d.Axis(), bars, columns=("Like for like", "At face value"))


def reversal():
    marks = [d.Mark("guide", (32, 60), (18.1, 15.8), label="All together")]
    groups = ("Adelie", 32, 46, 17.1), ("Chinstrap", 41, 58, 16.6), ("Gentoo", 41, 60, 13.6)
    for series, (name, low, high, start) in enumerate(groups):
        x = RNG.uniform(low, high, 110)
        marks.append(d.Mark("points", x, start + 0.2 * (x - low) + RNG.normal(0, 0.7, 110), series=series))
        marks.append(
            d.Mark("line", (low, high), (start, start + 0.2 * (high - low)), series=series, label=name)
        )
    axes = d.Axis("Bill length (mm)"), d.Axis("Bill depth (mm)")
    return d.Plot(*axes, tuple(marks), width="full", zero=False, height=200)


def health():
    x = RNG.uniform(600, 3000, 500)
    y = RNG.normal(0, 18, 500) * x
    points = d.Mark("points", x, y)
    band = d.Mark("band", (700, 2900), (-16e3, -67e3), (16e3, 67e3))
    bend = d.Mark("line", (700, 1400, 2200, 2900), (2e4, -5e3, 0, 6e4))
    marked = d.Mark("marked", (2800, 2950), (-1.6e5, -1.4e5), label="Two unusual homes")
    counts, edges = np.histogram(y, 30)
    columns = d.Mark("columns", (edges[1:] + edges[:-1]) / 2, counts)
    area = d.Axis("Floor space (sq ft)")
    scales = solid("Amounts (level)", 23000, "$23,000"), solid("Percentages (log)", 20900, "$20,900", True)
    overlap = tuple(
        solid(name, vif, str(vif)) for name, vif in (("Year built", 5.1), ("Area", 3.0), ("Baths", 2.4))
    )
    text = "The larger the floor space, the wider the misses: from $16,000 in the smallest homes to $67,000."
    panels = (
        d.HealthPanel(
            "Fan", "noted", "harms predictions only", text, d.Plot(area, MISS, (points, band)), "fan"
        ),
        d.HealthPanel(
            "Curve", "caution", "harms the answer", text, d.Plot(area, MISS, (points, bend, marked))
        ),
        d.HealthPanel("Clusters", "fine", "fine", text, d.Plot(MISS, d.Axis(numbered=False), (columns,))),
        d.HealthPanel("Log or level", "fine", "the answer holds either way", text, d.Bars(d.Axis(), scales)),
        d.HealthPanel("Overlap (VIF)", "fine", "fine for bathrooms", text, d.Bars(d.Axis(), overlap * 2)),
        d.HealthPanel("Adjusted R²", "unknown", "not measured", "There are too few homes.", None, "fit"),
    )
    title = (
        "Good enough for the answer;\n"
        "less so for pricing a large home, where the misses are four times as wide as for a small one"
    )
    return d.Section("health", "The model's health", title, (d.Paragraph(LEAD, "lead"), d.Health(panels)))


def first_page(chart, status="fine"):
    rows = tuple((f"{i} or so", d.Number(1330, "1,330"), d.Number(135e3, "$135,000")) for i in range(5))
    remarks = (
        d.Remark("noted", "The misses fan out", "They are four times as wide in large homes.", "fan"),
        d.Remark("caution", "Is age a cause?", "With it the answer is lower.", "absent"),
    )
    text = (
        "Eight other calculations fell inside it, and nothing in the model's health changes it, "
        "whether the homes are large or small."
    )
    blocks = (
        d.Paragraph(LEAD, "lead"),
        d.Figure("Floor space accounts for most of the gap", (chart,), subtitle="Difference in sale price."),
        d.ReportTable("plain", "The plain figures", ("Bathrooms", "Homes", "Average sale price"), rows),
        d.VerdictBox(
            status, "The range is solid", text, remarks, "trust", ("What to do:", "plan on that range.")
        ),
        d.Paragraph("All 2,930 homes were used. “Probably” means a 95% range.", "note"),
    )
    title = (
        "Sale price, by bathrooms:\nno clear link, like for like, once floor space and quality are the same"
    )
    return d.Section("answer", "The answer", title, blocks, own_page=True)


def document(chart=None, paper="A4", status="fine"):
    bars = (
        d.Bar("As reported", Range(-3000, -8400, 2400), "−$3,000"),
        d.Bar(
            "Without the two largest homes, which sold unfinished",
            Range(-6000, -11000, -900),
            "−$6,000",
            False,
        ),
        d.Bar("In percentages", Range(1500, -3000, 6000), "+$1,500", False),
    )
    refits = d.Figure("Every refit agrees", (d.Bars(MISS, bars),), "Lines are 95% ranges.", anchor="refits")
    sections = (
        first_page(chart or waterfall(), status),
        health(),
        d.Section("trust", "The evidence", "The answer holds", (refits,)),
        d.Section("model", "The model", "The model in full", (d.Code("price ~ area"),), appendix=True),
    )
    tables = (sections[0].blocks[2],)
    return d.Document(
        "How much is a bathroom worth?",
        "House sales, 2006 to 2010",
        Style(paper=paper),
        sections,
        tables=tables,
    )
