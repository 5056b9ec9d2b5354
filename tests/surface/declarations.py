"""What a user can name: the declarations in `foreshape` that are outside `detail`, with their `///` comments."""

from __future__ import annotations

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Declaration:
    """One overload of a name, or one public member."""

    name: str  # Qualified, but without `foreshape::`. A member has only its own name.
    signature: str
    comment: str
    file: str  # Its include path.
    members: tuple[Declaration, ...] = ()

    @property
    def spelling(self) -> str:
        """The name as users write it: `foreshape` takes in the ops and the literals."""
        return re.sub(r"^(ops|literals)::", "", self.name)

    @property
    def is_op(self) -> bool:
        return self.name.startswith(("ops::", "einops::"))

    def all_names(self) -> set[str]:
        return {self.name} | {f"{self.name}::{name}" for member in self.members for name in member.all_names()}


def end_of_brackets(code: str, start: int) -> int:
    """The position after the bracket that closes the one at `start`."""
    depth = 0
    for token in re.finditer(r'"(?:\\.|[^"\\])*"|->|[<>(){}]', code[start:]):
        depth += (token[0] in "<({") - (token[0] in ">)}")
        if depth == 0:
            return start + token.end()
    return len(code)


def without_details(code: str) -> str:
    """Replaces each private name, with its template arguments, by `unspecified`."""
    while found := re.search(r"(typename )?\bdetail::[\w:]+", code):
        end = found.end()
        while more := re.match(r"::(template )?\w+|[<({]", code[end:]):
            end = end + more.end() if more[0].startswith("::") else end_of_brackets(code, end)
        code = code[:found.start()] + "unspecified" + code[end:]
    return code


def signature_of(declaration: str) -> str:
    """A declaration's text on one line, without what only the implementation cares about."""
    code = re.sub(r"//.*|/\*.*?\*/", "", declaration)
    # clang-format gives a `requires` clause its own lines. The names of its private concepts say what is required.
    code = re.sub(r"\n( +)requires\b.*(\n\1 .*)*", lambda clause: clause[0].replace("detail::", ""), code)
    code = " ".join(re.sub(r"(?<=[<(])\n\s*|\[\[.*?\]\]\s*|\binline\b", "", code).split())
    # So do those of a constrained template parameter.
    code = re.sub(r"\bdetail::(?=\w+(\.\.\.)? [A-Z]\w*[,>])", "", code)
    if op := re.search(r"(\bdetail::\w+_op)<\s*(?:detail::\w+<)?detail::tags::(\w+)", code):
        code = f'{code[:op.start()]}op<"{op[2]}", ...>{code[end_of_brackets(code, op.end(1)):]}'
    return without_details(code).removesuffix("{}").rstrip(" =")


def text_of_comment(comment: str) -> str:
    return " ".join(re.sub(r"^\s*///?<?", "", comment, flags=re.MULTILINE).split())
