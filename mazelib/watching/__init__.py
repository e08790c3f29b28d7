"""`%%watch` and `watch`: record a student's code, interpret the recording, and show it."""
