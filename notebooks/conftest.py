"""Settings for `pytest --nbval`, which runs the lectures again and compares their outputs."""

# On a new machine, build the font cache now, or the first lecture would announce it.
import matplotlib.font_manager  # noqa: F401
from nbval.plugin import IPyNbFile

collect_ignore = ["source"]


def pytest_collectstart(collector):
    """Compare text only: the HTML form of an output holds pixels, which vary between machines."""
    if isinstance(collector, IPyNbFile):
        collector.skip_compare += ("text/html",)
