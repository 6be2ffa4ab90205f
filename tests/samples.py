"""Made-up rows that the tests share."""

import numpy as np
import pandas as pd

HOSTILE = [
    "**b** _i_ `c`",
    "<img src=http://localhost:9/a>",
    "![i](http://localhost:9/b)",
    "%{x} $1$ :smile:",
    "\"q\" 'r' \\",
    "=1+1",
    "</script><script>window.hit=1</script>",
]


def rows(count=120, seed=0):
    """y = 30 + 2 x - z + the site's own level + normal noise, and other things to predict."""
    random = np.random.default_rng(seed)
    x, z = random.uniform(1, 10, count), random.normal(size=count)
    site = random.permutation(np.arange(count) % 3)
    y = 30 + 2 * x - z + site + random.normal(size=count)
    return pd.DataFrame(
        {
            "x": x,
            "z": z,
            "site": np.array(["east", "north", "west"])[site],
            "w": random.uniform(0.5, 2, count),
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.permutation(count), "D"),
            "won": np.where(x - 5 + 2 * random.logistic(size=count) > 0, "yes", "no"),
            "grade": np.array(list("ABC"))[np.digitize(x + 4 * random.normal(size=count), [4, 7])],
            "y": y,
        }
    )


def hostile_rows(count=60):
    """Names and labels that Markdown, HTML, Plotly or a spreadsheet would act on."""
    plain = rows(count)
    labels = np.array(HOSTILE)[np.arange(count) % len(HOSTILE)]
    columns = [
        labels,
        plain["x"],
        plain["z"],
        plain["w"],
        plain["x"] ** 2,
        plain["z"] ** 3,
        plain["y"],
    ]
    return pd.DataFrame(dict(zip(HOSTILE, columns, strict=True)))


def as_file(frame, **style):
    return frame.to_csv(index=False, **style).encode()


def hills(count, seed=0):
    """A wave in a, a product of b and c, a step for one site, and normal noise."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.uniform(-3, 3, (count, 4)), columns=["a", "b", "c", "noise"])
    frame["site"] = random.choice(["east", "north", "west"], count)
    truth = 3 * np.sin(frame["a"]) + frame["b"] * frame["c"] / 2 + frame["site"].eq("west")
    return frame.assign(truth=truth, y=truth + random.normal(size=count))


def claims(n, spread=0, seed=0):
    """Counts for so many holders. `spread` is the SD of each row's own log rate."""
    rng = np.random.default_rng(seed)
    age, zone = rng.uniform(20, 70, n), np.resize(["east", "north", "west"], n)
    holders = rng.integers(20, 400, n)
    rate = np.exp(-1 - 0.02 * age + 0.4 * (zone == "north") + rng.normal(0, spread, n))
    return pd.DataFrame(
        {"age": age, "zone": zone, "holders": holders, "claims": rng.poisson(rate * holders)}
    )


def doses(n, spread=0, seed=0):
    """So many dead out of a total. `spread` is the SD of each row's own log odds."""
    rng = np.random.default_rng(seed)
    dose, total = rng.uniform(0, 10, n), rng.integers(10, 120, n)
    share = 1 / (1 + np.exp(3 - 0.6 * dose + rng.normal(0, spread, n)))
    return pd.DataFrame({"dose": dose, "total": total, "dead": rng.binomial(total, share)})


CURVES = {
    "exponential": (lambda x, a, r: a * np.exp(r * x), (5, -0.3)),
    "power": (lambda x, a, p: a * x**p, (2, 0.6)),
    "saturation": (lambda x, top, half: top * x / (half + x), (8, 2)),
    "plateau": (lambda x, a, b, r: b + (a - b) * np.exp(-r * x), (9, 2, 0.5)),
    "growth": (lambda x, top, m, r: top / (1 + np.exp(-r * (x - m))), (7, 5, 1)),
    "dose_response": (lambda x, a, b, h, s: a + (b - a) * x**s / (h**s + x**s), (9, 1, 2.5, 1.5)),
}


def standards(name, x=(0, 0.3, 0.6, 1, 2, 3, 4.5, 6, 8, 10)):
    """Three replicates about a named curve, with weights."""
    (curve, truth), x, rng = CURVES[name], np.repeat(x, 3), np.random.default_rng(0)
    y = curve(x, *truth) + rng.normal(0, 0.1, len(x))
    return pd.DataFrame({"x": x, "y": y, "w": rng.uniform(0.5, 2, len(x))})
