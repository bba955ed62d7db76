"""Results as figures, pages and workbooks, for the command line and the web app alike."""
