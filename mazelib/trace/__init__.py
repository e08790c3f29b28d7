"""Records the steps of a run, and answers "what was the state at step i?"."""
