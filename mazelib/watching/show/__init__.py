"""Pictures and panels for the run of a whole program. Importing this registers them with view/."""

from ...view.playback import lane_for
from ...view.plot import drawing_of
from ..interpret.trace import ProgramState, ProgramTrace
from .drawing import ProgramDrawing
from .lane import ProgramLane

lane_for.register(ProgramTrace, ProgramLane)
drawing_of.register(ProgramTrace | ProgramState, ProgramDrawing)
