"""Turn the marks into results: scores, feedback, the report, and a site's gradebook."""
