"""Tab completion. Typer finds the candidates, and these scripts ask it for them.

The scripts run this Python directly, not the launcher, so that pressing Tab installs nothing.
"""

import os
import shlex
import shutil
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

import perflab


class Shell(StrEnum):
    BASH = "bash"
    ZSH = "zsh"
    FISH = "fish"


# Each shell applies the completion for `perflab` to any path ending in that name. The first
# argument is passed on so that only its command is loaded.
_SCRIPTS = {
    Shell.BASH: r"""
_perflab() {
    local IFS=$'\n'
    COMPREPLY=($(env _PERFLAB_COMPLETE=complete_bash _PERFLAB_TYPED="$1" \
        COMP_WORDS="${COMP_WORDS[*]}" COMP_CWORD="$COMP_CWORD" \
        @PERFLAB@ "${COMP_WORDS[1]}" 2>/dev/null))
}
complete -o default -F _perflab perflab
""",
    Shell.ZSH: r"""
_perflab() {
    eval "$(env _PERFLAB_COMPLETE=complete_zsh _PERFLAB_TYPED="${(Q)words[1]}" \
        _TYPER_COMPLETE_ARGS="${words[1,CURRENT]}" \
        @PERFLAB@ "${words[2]}" 2>/dev/null)"
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
compdef _perflab perflab
""",
    Shell.FISH: r"""
function __perflab_complete
    set -l words (commandline -opc)
    env _PERFLAB_COMPLETE=complete_fish _PERFLAB_TYPED="$words[1]" \
        _TYPER_COMPLETE_FISH_ACTION=get-args _TYPER_COMPLETE_ARGS=(commandline -cp) \
        @PERFLAB@ "$words[2]" 2>/dev/null | string match --entire --regex .
    or __fish_complete_path (commandline -ct)
end
complete --command perflab --erase
complete --command perflab --no-files --arguments '(__perflab_complete)'
""",
}


def completion(
    shell: Annotated[Shell, typer.Argument(case_sensitive=False, help="Your shell.")],
) -> None:
    """Print a script that completes commands, options and lab names.

    In bash or zsh: eval "$(./perflab completion bash)", with your shell's name.

    In fish: ./perflab completion fish | source
    """
    words = [
        f"PERFLAB_COURSE={os.environ.get('PERFLAB_COURSE', '')}",
        f"PYTHONPATH={Path(perflab.__file__).parent.parent}",
        *(sys.executable, "-P", "-m", "perflab"),
    ]
    quote = _quote_for_fish if shell is Shell.FISH else shlex.quote
    print(_SCRIPTS[shell].strip().replace("@PERFLAB@", " ".join(map(quote, words))))


def _quote_for_fish(word: str) -> str:
    return "'" + word.replace("\\", "\\\\").replace("'", "\\'") + "'"


def prepare_to_complete() -> None:
    """Sets up completion. Lab names come from the course whose launcher was typed, if any."""
    # Typer registers its shell support only when it builds an app that has --install-completion.
    typer.main.get_command(typer.Typer(callback=lambda: None, add_completion=True))
    program = shutil.which(os.path.expanduser(os.environ.get("_PERFLAB_TYPED", "")))  # noqa: PTH111
    if program and (root := Path(program).resolve().parent).joinpath("course.toml").is_file():
        os.environ["PERFLAB_COURSE"] = str(root)
