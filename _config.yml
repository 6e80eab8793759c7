title: Multi-armed bandits
project: Multi-armed bandits
logo: chapters/_static/logo.svg
only_build_toc_files: true
exclude_patterns: [".*", "**/.*", _build, dist]
bibtex_bibfiles: [chapters/references.bib]

execute:
  execute_notebooks: "off" # the site shows the committed outputs, which nbval verifies

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath, substitution]

repository:
  url: "" # tools/launch.py takes it from BOOK_REPOSITORY_URL
  branch: main

html:
  favicon: chapters/_static/logo.svg

latex:
  use_jupyterbook_latex: false

sphinx:
  recursive_update: true
  extra_extensions: [sphinx.ext.autodoc, sphinx.ext.napoleon, sphinx-mathjax-offline]
  local_extensions:
    tools.website: .
    tools.live.extension: .
  config:
    language: en
    templates_path: [tools/templates] # the theme's layout, without the scripts that no page needs
    html_static_path: [chapters/_static]
    html_css_files: [book.css]
    html_js_files: [fitting.js, navigation.js]
    html_theme_options:
      navbar_persistent: [] # otherwise the phone menu is dead and search appears twice
      footer_content_items: []
      use_fullscreen_button: false
      navigation_with_keys: false # arrow keys move sliders and scroll wide code
      search_bar_text: Search the book
      toc_title: On this page
      logo: { text: Multi-armed bandits, alt_text: "Three estimates with error bars" }
      pygments_light_style: a11y-high-contrast-light
      pygments_dark_style: github-dark
    html_context: { default_mode: auto }
    mathjax3_config:
      chtml: { matchFontHeight: false, scale: 1.04 } # it cannot measure inside a folded solution
    myst_heading_anchors: 3
    nb_merge_streams: true
    nb_code_prompt_show: Show the {type}
    nb_code_prompt_hide: Hide the {type}
    copybutton_prompt_text: '>>> |\.\.\. |\$ '
    copybutton_prompt_is_regexp: true
    bibtex_default_style: plain
    bibtex_reference_style: author_year
    autodoc_member_order: bysource
    autodoc_preserve_defaults: true
    autodoc_typehints: none
    toc_object_entries_show_parents: hide
