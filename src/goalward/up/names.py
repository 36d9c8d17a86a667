"""PDDL names for the library's, which may be any text and differ by case alone."""

import re
from typing import Any

from goalward.frontend.model import DURATION
from goalward.up.support import refusal

RESERVED = """and or not imply exists forall when either object number define domain problem
    assign increase decrease scale-up scale-down total-cost total-time minimize maximize
    preference is-violated always sometime within at-most-once sometime-after sometime-before
    always-within hold-during hold-after oneof probabilistic unknown"""
PLAIN = re.compile(r"[a-z][a-z0-9_-]*")
INVENTED = re.compile(rf"{PLAIN.pattern}\.[0-9]+")


class PddlNames:
    """A plain name keeps its spelling, in lower case. Any other gets a dot and a number."""

    def __init__(self, problem: Any) -> None:
        self._taken = set(RESERVED.split())
        self._meanings: dict[str, str] = {}
        self._variables: dict[tuple[Any, bool], str] = {}
        self.objects = {item: self.new(item.name) for item in problem.all_objects}
        self.fluents = {fluent: self.new(fluent.name) for fluent in problem.fluents}
        self.types: dict[Any, str] = {}  # grows, as a quantifier may be all that mentions a type
        self.values: dict[str, str] = {}  # objects for the integers and Booleans that are arguments

    def new(self, name: str) -> str:
        word = name.lower()
        if word in self._taken or not PLAIN.fullmatch(word):
            return self.invent(name)
        self._taken.add(word)
        return word

    def invent(self, meaning: str) -> str:
        """A new name, which messages will show as `meaning`."""
        stem = "_".join(PLAIN.findall(meaning.lower())) or "name"
        word = f"{stem}.{len(self._meanings)}"
        self._meanings[word] = meaning
        return word

    def restore(self, message: str) -> str:
        """A message of the planner's, in the user's names."""
        return INVENTED.sub(lambda word: self._meanings.get(word[0], word[0]), message)

    def object(self, item: Any) -> str:
        return _declared(self.objects, "object", item)

    def value(self, value: int) -> str:
        text = str(value)
        if text not in self.values:
            self.values[text] = self.invent(text)
        return self.values[text]

    def constant(self, node: Any) -> str | None:
        """The object for an argument, unless that depends on a variable or the state."""
        if not node.is_constant():
            node = node.simplify()
        if node.is_object_exp():
            return self.object(node.object())
        return self.value(node.constant_value()) if node.is_constant() else None

    def fluent(self, fluent: Any) -> str:
        return _declared(self.fluents, "fluent", fluent)

    def type(self, type: Any) -> str:
        if type not in self.types:
            if not type.is_user_type():
                raise refusal(f"a variable of type {type} is not supported")
            for each in type.ancestors:
                if each not in self.types:
                    self.types[each] = self.new(each.name)
        return self.types[type]

    def signature(self, fluent: Any) -> dict[str, str]:
        """A variable for each of the fluent's parameters, and its declaration."""
        types = [self.type(p.type) if p.type.is_user_type() else "object" for p in fluent.signature]
        return {f"?x{n}": f"?x{n} - {type}" for n, type in enumerate(types)}

    def variable(self, variable: Any, primed: bool = False) -> str:
        """The name of a parameter or variable or, if `primed`, of a copy of it."""
        key = variable, primed
        if key not in self._variables:
            make = self.invent if f"?{variable.name.lower()}" == DURATION else self.new
            self._variables[key] = f"?{make(variable.name)}"
        return self._variables[key]


def _declared(names: dict[Any, str], what: str, item: Any) -> str:
    try:
        return names[item]
    except KeyError:
        raise refusal(f"{what} '{item.name}' is used, but was never added to the problem") from None
