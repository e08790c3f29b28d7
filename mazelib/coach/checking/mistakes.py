"""Each mistake in a beginner's words, with a hint that does not give the solution away."""

MISTAKES = {
    "never_marks_visited": (
        "Your search goes round in circles: it returns to cells that it has already visited.",
        "How does your code know that it has been to a cell? Is that note written, and read?",
    ),
    "unmarks_on_backtrack": (
        "Your search forgets its dead ends, so it explores the same cells again and again.",
        "A cell led nowhere once. Can it lead anywhere when you reach it from another side?",
    ),
    "never_backtracks": (
        "Your search does not back up: it gets no further than the first dead end.",
        "At a dead end, which cell is the last that may still have an untried direction?",
    ),
    "keeps_dead_ends": (
        "Your function returns the cells that it visited, not the route.",
        "What should happen to a cell in your result once it turns out to be a dead end?",
    ),
    "wraps_around_edge": (
        "Your search walks off one edge of the grid and comes out on the other side.",
        "What does Python give you for index -1? Which cells have a neighbor with that index?",
    ),
    "no_bounds_check": (
        "Your search looks past the last row or column.",
        "Not every maze has a wall round it. What must be true of a cell before you look it up?",
    ),
    "swaps_row_col": (
        "Your code mixes up rows and columns.",
        "A cell is (row, col), not (x, y). Which of the two does each index and each len() count?",
    ),
    "through_wall": (
        "Your search makes a move that is not allowed: onto a wall, over one, or diagonally.",
        "List the moves that your code tries from one cell. What does it check about each?",
    ),
    "missing_direction": (
        "Your search never tries one of the four directions.",
        "Write out every neighbor that your code looks at from (5, 5). Are there four?",
    ),
    "reversed_path": (
        "Your path is backwards: it runs from the goal to the start.",
        "In which order do cells come off a stack, or out of a chain of parents?",
    ),
    "missing_endpoint": (
        "Your path leaves out the start or the goal. It must include both.",
        "Look at the first and the last turn of the loop that builds the path.",
    ),
    "mishandles_no_path": (
        "Your function goes wrong when there is no path. It should return None.",
        "What does your stack or queue hold once everything has been tried? What runs next?",
    ),
    "mishandles_start_is_goal": (
        "Your function goes wrong when the start is the goal. That path has one cell.",
        "When does your code first ask whether it is at the goal?",
    ),
    "keeps_state": (
        "Your function works only once: something remembers the call before.",
        "Which lists or sets are made outside the function, or in its def line? When?",
    ),
    "returns_no_path": (
        "Your function does not return the path.",
        "Printing shows a value to you, but not to the caller. What does each return hand back?",
    ),
    "marks_all_neighbors": (
        "Your paths are valid, but the search is not depth first: it claims all the neighbors "
        "of a cell at once, so a deeper branch cannot enter them.",
        "When should a cell count as visited: when you first see it, or when you go there?",
    ),
    "uses_queue": (
        "Your paths are valid, but the search is not depth first: it goes on from the oldest cell.",
        "Which end do you add to, and which end do you take from?",
    ),
    "not_shortest": (
        "Your path is valid, but there is a shorter one.",
        "In which order must cells be explored, so that the first arrival is the quickest?",
    ),
    "has_loop": (
        "Your maze has a loop, so some cells have two routes between them.",
        "Can your code open a wall into a room that is already part of the maze?",
    ),
    "sealed_region": (
        "Part of your maze cannot be reached.",
        "Does every room get its turn? When you enter one, is the wall behind you opened?",
    ),
    "broken_border": (
        "The border must be whole, or have just an entrance and an exit.",
        "Which rows and columns may hold a room? Compare that with the test in your code.",
    ),
    "wrong_size": (
        "Your grid has the wrong size.",
        "rows and cols count all cells, walls included. Which of them is the outer list's length?",
    ),
    "ignores_rng": (
        "Your maze does not follow from rng, so a seed cannot bring it back.",
        "Where does each random choice in your code come from?",
    ),
    "other": (
        "Something goes wrong, and the cause is not one that this check knows.",
        "Work this case by hand, and find the first place where your code does something else.",
    ),
}
