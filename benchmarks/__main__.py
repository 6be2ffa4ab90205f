import os
import platform
from importlib import import_module

import click

PARTS = ["peers", "browser", "features", "scale", "accuracy"]


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
def main(parts: tuple[str, ...]) -> None:
    """Run these parts, or all of them, and print Markdown tables."""
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for part in parts or PARTS:
        print()
        import_module(f"benchmarks.{part}").run()


main()
