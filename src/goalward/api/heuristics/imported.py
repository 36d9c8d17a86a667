"""A heuristic that the command line names, as MODULE:FUNCTION."""

import os
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import reduce
from importlib import import_module
from typing import Any, TypeVar

from goalward.frontend.diagnostics import Diagnostic, InputError
from goalward.frontend.syntax.document import suggestion
from goalward.support.budget import TimeLimitError, WorkLimitError

T = TypeVar("T")


def split_reference(reference: str) -> tuple[str, str, str]:
    """[FOLDER/]MODULE[.py]:FUNCTION, as an absolute folder and the two names."""
    path, _, function = reference.rpartition(":")
    folder, module = os.path.split(os.path.expanduser(path))
    return os.path.abspath(folder), module.removesuffix(".py"), function


class Imported:
    """What the function raises becomes an InputError, and what it prints goes to stderr.

    Raises LookupError if there is no such function, and InputError if importing it fails.
    """

    def __init__(self, reference: str) -> None:
        folder, self._module, function = split_reference(reference)
        self.__name__ = f"{self._module}:{function}"
        if not all(f"{self._module}.{function}".split(".")):
            raise LookupError(f"expected MODULE:FUNCTION, not {reference!r}")
        sys.path.insert(0, folder)  # as for a script, so that it can import what lies beside it
        self._file: str | None = None
        module = self.guarding(self._find)(self._module)
        if module is None:
            raise LookupError(f"there is no module '{self._module}', in {folder} or installed")
        self._file = getattr(module, "__file__", None)
        try:
            self.function = reduce(getattr, function.split("."), module)
        except AttributeError:
            hint = suggestion(function, dir(module))
            raise LookupError(f"{self._file or self._module} has no '{function}'{hint}") from None
        if not callable(self.function):
            raise LookupError(f"{self.__name__} is not a function")

    def __call__(self, states: Any) -> Any:
        return self.function(states)

    def guarding(self, call: Callable[[Any], T]) -> Callable[[Any], T]:
        def guarded(argument: Any) -> T:
            try:
                with redirect_stdout(sys.stderr):  # stdout is a plan file, or JSON
                    return call(argument)
            except (MemoryError, TimeLimitError, WorkLimitError):
                raise
            except (Exception, SystemExit) as error:
                raise InputError(self._located(error)) from None

        return guarded

    @staticmethod
    def _find(name: str) -> Any:
        """None if that module is missing, rather than one that it imports."""
        try:
            return import_module(name)
        except ModuleNotFoundError as error:
            if f"{name}.".startswith(f"{error.name}."):
                return None
            raise

    def _located(self, error: BaseException) -> Diagnostic:
        """At the last line that ran in the module's own package."""
        from traceback import walk_tb  # slow to import, and every call of the API loads this file

        package = self._module.partition(".")[0]
        file, line, text = self._file, None, str(error)
        for frame, number in walk_tb(error.__traceback__):
            if frame.f_globals.get("__name__", "").partition(".")[0] == package:
                file, line = frame.f_code.co_filename, number
        if isinstance(error, SyntaxError) and error.filename:
            file, line, text = error.filename, error.lineno, error.msg
        return Diagnostic("error", f"{type(error).__name__} in the heuristic: {text}", file, line)
