"""From a link to a page: the shell, the request and its rendering."""
