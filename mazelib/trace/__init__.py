"""Records the steps of a run, and answers "what was the state at step i?"."""

from .trace import Outcome, State, Trace, as_cells

__all__ = ["Outcome", "State", "Trace", "as_cells"]
