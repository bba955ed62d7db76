"""Everything that finds a formula."""
