"""Sphinx's settings. Nothing here may fetch from the network, or publish source code."""

project = html_title = "Fitting models to data with outliers"
extensions = ["myst_nb", "sphinx.ext.githubpages", "coursekit.site.reference"]

nb_execution_mode = "off"
nb_code_prompt_show = "Show the folded code"
nb_code_prompt_hide = "Fold the code"
myst_enable_extensions = ["amsmath", "dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 6
mathjax_path = "mathjax/tex-svg-full.js"
mathjax3_config = {"options": {"enableMenu": False}}  # the menu's entries load further scripts

default_role = "py:obj"
toc_object_entries_show_parents = "hide"
python_maximum_signature_line_length = 80
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
autodoc_typehints = "none"  # the docstrings give shapes and units, which say more
napoleon_use_ivar = True
napoleon_attr_annotations = False

html_theme = "sphinx_book_theme"
html_theme_options = {
    "use_download_button": False,
    "navbar_persistent": [],
    "footer_content_items": [],
}
html_context = {"default_mode": "light"}
html_static_path = ["static"]
html_css_files = ["pages.css"]
html_js_files = ["pages.js"]
html_copy_source = False
html_domain_indices = False
