from perflab.files import write_atomically
from perflab.ui import options
from perflab.ui.context import open_course
from perflab.ui.terminal import say


def writeup(name: options.OneLab) -> None:
    """Begin a lab's write-up, with its prompts and its rubric."""
    lab = open_course().lab(name)
    path = lab.root / lab.writeup_name
    if path.exists():
        say(f"{lab.writeup_name} exists already, and is left as it is.")
    else:
        write_atomically(path, lab.blank_writeup.encode())
        say(f"Wrote {lab.writeup_name}. Answer under each heading, in about 400 words in all.")
    if points := lab.entry.writeup_points:
        say(f"It is worth {points:g} points. Hand it in with `git add`, a commit and a push.")
    else:
        say("This course gives no points for it.")
