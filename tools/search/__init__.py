"""The site's search, in place of Sphinx's, which finds pages and not passages.

extension.py   the Sphinx extension, which writes the search page and all that it loads
passages.py    cuts a page into passages, and gives each an id to link to
ranking.js     finds the passages that best match a query, with MiniSearch
results.js     the search page's script, which shows them
templates/     the search page
"""
