"""The static site: a page and a slide deck for each lecture, and the library's reference.

`build` gets the `lectures` ready, has Sphinx write the `pages`, and cuts `blocks` into `decks`.
"""
