"""The file of `--graph`. Only an earlier graph is replaced."""

import os
from os import PathLike

from goalward.api.options import OptionError
from goalward.report.diagrams import SIGNATURE, SUFFIXES
from goalward.report.output_file import check_output, whole_file


class GraphFile:
    """Raises OptionError at once, rather than after a search, if it cannot be written."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = os.fspath(path)
        self.suffix = os.path.splitext(self.path)[1].lower()
        if self.suffix not in SUFFIXES:
            raise OptionError(f"the graph's file name must end in {', '.join(SUFFIXES)}")
        try:
            self._check()
        except OSError as error:
            message = f"will not write the graph to {self.path!r}: {error.strerror}"
            raise OptionError(message) from None

    def write(self, text: str) -> None:
        """Raises OSError."""
        self._check()  # again, since a search can be long
        with whole_file(self.path) as file:
            file.write(text.encode())

    def _check(self) -> None:
        check_output(self.path, _is_graph, "it holds something other than an earlier graph")


def graph_file(path: str | PathLike[str] | None) -> GraphFile | None:
    return None if path is None else GraphFile(path)


def _is_graph(path: str) -> bool:
    with open(path, "rb") as file:
        first = file.readline(200)
    return not first or SIGNATURE.encode() in first
