// Search results quote the pages by fetching them, which a browser forbids on file://.
DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = location.protocol !== "file:";
