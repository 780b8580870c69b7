# Jupyter Book's settings. `lowrank book` stages the pages of book/ and builds from the copy.
title: Low Rank
author: The Low Rank authors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [".*", "**/.*", _build]

execute:
  execute_notebooks: "off"  # the builder has already run them, in parallel

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

bibtex_bibfiles: [references.bib]

html:
  extra_footer: Text under CC BY 4.0, code under the MIT licence. Each data set keeps its own terms.

latex:
  use_jupyterbook_latex: false

sphinx:
  recursive_update: true
  config:
    # Jupyter Book's own list, without the extensions that talk to other servers.
    extensions:
      - sphinx_togglebutton
      - sphinx_copybutton
      - myst_nb
      - jupyter_book
      - sphinx_external_toc
      - sphinx_design
      - sphinx_book_theme
      - sphinxcontrib.bibtex
      - sphinx_proof
      - autograder.site.extension
    language: en_GB
    bibtex_reference_style: author_year
    bibtex_default_style: plain
    bibtex_cite_id: "cite-{key}"
    html_copy_source: false
    html_use_index: false
    html_domain_indices: false
    html_additional_pages: {search: search.html}
    myst_update_mathjax: false  # formulas are typeset when the site is built
    myst_heading_anchors: 0
    nb_merge_streams: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    numfig_format: {figure: Figure %s}
    # One counter, so that Lemma 3.2 comes between Theorem 3.1 and Theorem 3.3.
    prf_realtyp_to_countertyp:
      {lemma: theorem, proposition: theorem, corollary: theorem, definition: theorem}
    html_theme_options:
      navbar_persistent: []
      show_toc_level: 2  # or the contents would unfold and move as the reader scrolls
      use_download_button: false
      use_fullscreen_button: false
      pygments_light_style: a11y-high-contrast-light
      pygments_dark_style: a11y-high-contrast-dark
