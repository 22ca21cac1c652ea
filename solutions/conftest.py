"""Has pytest run the notebooks here, and not import the sources beside them."""

collect_ignore_glob = ["*.py"]
