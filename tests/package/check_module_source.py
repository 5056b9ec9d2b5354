"""clang 23 crashes on the module if a variable template in it is initialised with parentheses."""

import re
import unittest
from pathlib import Path

# Only variables are `inline constexpr` here: functions are just `constexpr`.
VARIABLE = re.compile(r"^inline constexpr [^;]*;", re.MULTILINE)
INNERMOST_BRACKETS = re.compile(r"\([^(){}]*\)|\{[^(){}]*\}")


def has_parenthesised_initialiser(declaration: str) -> bool:
    outermost = declaration
    while INNERMOST_BRACKETS.search(outermost):
        outermost = INNERMOST_BRACKETS.sub("", outermost)
    # A brace is left over where the match ends inside a lambda.
    return declaration.endswith(");") and not re.search(r"\s=\s|^[^(]*\{", outermost)


class ModuleSourceTest(unittest.TestCase):
    def test_no_variable_is_initialised_with_parentheses(self) -> None:
        found = [(header, declaration) for header in Path("include").rglob("*.hpp")
                 for declaration in VARIABLE.findall(header.read_text("utf-8"))]
        self.assertGreater(len(found), 100)
        self.assertEqual([f"{header}: {declaration}" for header, declaration in found
                          if has_parenthesised_initialiser(declaration)], [])

    def test_such_a_variable_is_told_from_others(self) -> None:
        self.assertTrue(has_parenthesised_initialiser("inline constexpr a<sizeof...(B), c{}> x(d{\n    B...});"))
        self.assertFalse(has_parenthesised_initialiser("inline constexpr auto x =\n    a(B);"))
        self.assertFalse(has_parenthesised_initialiser("inline constexpr a x{f(B)};"))
        self.assertFalse(has_parenthesised_initialiser("inline constexpr a x{[] { return f(B);"))


if __name__ == "__main__":
    unittest.main()
