"""The static site: a page and a slide deck for each lecture, and the library's reference."""
