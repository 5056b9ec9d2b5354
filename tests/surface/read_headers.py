"""Reads the public declarations out of the headers, with libclang."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from clang.cindex import AccessSpecifier, AvailabilityKind, Cursor, CursorKind, Index, TranslationUnit

from declarations import Declaration, signature_of, text_of_comment

# These are read without their libraries, so that the result is the same everywhere. Empty classes stand in for the
# libraries' types, clang recovers from the errors in the bodies, and a signature is taken from the source text.
OPTIONAL_BACKEND = re.compile(r"foreshape/backends/(torch|onnxruntime)[./]")
FOREIGN_TYPE = re.compile(r"\b(at|c10|Ort)::([A-Z]\w*)(<?)")
ERRORS_ARE_EXPECTED = "the optional backends follow"
KEEP_GOING = 0x200  # CXTranslationUnit_KeepGoing, which the Python package does not name.

CLASSES = {CursorKind.CLASS_DECL, CursorKind.STRUCT_DECL, CursorKind.UNION_DECL, CursorKind.CLASS_TEMPLATE,
           CursorKind.CLASS_TEMPLATE_PARTIAL_SPECIALIZATION, CursorKind.ENUM_DECL}
FUNCTIONS = {CursorKind.FUNCTION_DECL, CursorKind.FUNCTION_TEMPLATE, CursorKind.CXX_METHOD, CursorKind.CONSTRUCTOR,
             CursorKind.CONVERSION_FUNCTION}
# libclang has no kind for a variable template.
VARIABLES = {CursorKind.VAR_DECL, CursorKind.UNEXPOSED_DECL}
NAMED = CLASSES | FUNCTIONS | VARIABLES | {
    CursorKind.FIELD_DECL, CursorKind.ENUM_CONSTANT_DECL, CursorKind.TYPE_ALIAS_DECL, CursorKind.TYPEDEF_DECL,
    CursorKind.TYPE_ALIAS_TEMPLATE_DECL, CursorKind.CONCEPT_DECL, CursorKind.USING_DECLARATION}

# What has no name, and the members that only mark a type for the library's own concepts.
UNNAMED = re.compile(r"$|<deduction guide|is_typed_|bare_tensor")
MACRO = re.compile(r"((?:^///.*\n)*)^(#define (FORESHAPE_(?!DETAIL_)\w+))", re.MULTILINE)


class UnreadableHeaders(Exception):
    """The headers do not compile."""


@cache
def bytes_of(path: str) -> bytes:
    return Path(path).read_bytes()


def around_name(cursor: Cursor) -> tuple[str, str]:
    """The declaration's source before its name, and from its name on."""
    source, name = bytes_of(cursor.location.file.name), cursor.location.offset
    return source[cursor.extent.start.offset:name].decode(), source[name:cursor.extent.end.offset].decode()


def head_of(cursor: Cursor) -> str:
    """The declaration without its body. An initial value stays if it is a plain one."""
    before, rest = around_name(cursor)
    if cursor.kind in CLASSES:
        rest = re.split(r" (: |\{)", rest)[0] if cursor.kind != CursorKind.ENUM_DECL else cursor.spelling
    elif cursor.kind in FUNCTIONS:
        rest = re.split(r"(?<![=,])\s\{|(?:(?<=\))|(?<=noexcept))\s+: (?=[\w:]+[({<])", rest)[0]
    elif cursor.kind == CursorKind.CONCEPT_DECL or (cursor.kind in VARIABLES and re.search(r"[({\n]", rest)):
        rest = cursor.spelling
    return before + rest


def name_of(cursor: Cursor) -> str:
    """clang spells a template's constructor with the parameters, and a conversion with a type of its own making."""
    if cursor.spelling.startswith("operator"):
        return re.split(r"(?<!^operator)\(", around_name(cursor)[1])[0].strip()
    return str(cursor.spelling).split("<")[0]


def comment_of(cursor: Cursor) -> str:
    """From the lines above, or a `///<` beside it. clang's own answer may be the comment of a type that it names."""
    lines = bytes_of(cursor.location.file.name).decode().split("\n")
    last = first = cursor.extent.start.line - 1
    while lines[first - 1].lstrip().startswith("///"):
        first -= 1
    return text_of_comment("\n".join(lines[first:last]) or lines[last].partition("///<")[2])


def declares_a_name(cursor: Cursor) -> bool:
    """False for a forward declaration, a definition outside its class, a variable's specialisation and the like."""
    if cursor.kind not in NAMED or cursor.extent.start.file is None or UNNAMED.match(cursor.spelling):
        return False
    before, rest = around_name(cursor)
    is_outside = before.endswith("::") and cursor.kind != CursorKind.USING_DECLARATION
    if is_outside or rest.startswith("FORESHAPE_") or cursor.availability == AvailabilityKind.NOT_AVAILABLE:
        return False
    is_specialisation = rest.startswith(cursor.spelling + "<")
    if cursor.kind in CLASSES:
        is_forward = not cursor.is_definition() and cursor.get_definition() is not None
        return not is_forward and (not is_specialisation or bool(comment_of(cursor)))
    # Users cannot call a constructor that takes a private type.
    is_private = cursor.kind == CursorKind.CONSTRUCTOR and re.search(r"[(,]\s*(const )?detail::[^=]*$", head_of(cursor))
    return not is_private and not (cursor.kind in VARIABLES and is_specialisation)


def members_of(owner: Cursor) -> Iterator[Cursor]:
    """The public members, with the friends defined in the class and what it inherits from a private class."""
    for child in owner.get_children():
        if child.kind == CursorKind.FRIEND_DECL:
            yield from (friend for friend in child.get_children() if friend.spelling.startswith("operator"))
        elif child.access_specifier in (AccessSpecifier.PRIVATE, AccessSpecifier.PROTECTED):
            continue
        elif child.kind == CursorKind.CXX_BASE_SPECIFIER:
            base = child.get_definition()
            if base is not None and base != owner and "detail::" in child.spelling:
                yield from members_of(base)
        elif declares_a_name(child):
            yield child


def describe(cursor: Cursor, prefix: str, include_dir: Path) -> Declaration:
    members = [describe(member, "", include_dir) for member in members_of(cursor)] if cursor.kind in CLASSES else []
    file = Path(cursor.location.file.name).relative_to(include_dir).as_posix()
    return Declaration(prefix + name_of(cursor), signature_of(head_of(cursor)), comment_of(cursor), file,
                       tuple(members))


def public_in(namespace: Cursor, prefix: str) -> Iterator[tuple[Cursor, str]]:
    """Each public declaration, with the namespaces that it is in."""
    for child in namespace.get_children():
        if child.kind == CursorKind.NAMESPACE:
            if child.spelling != "detail":
                yield from public_in(child, f"{prefix}{child.spelling}::")
        elif declares_a_name(child):
            yield child, prefix


def stand_ins(sources: list[str]) -> list[str]:
    """An empty class for each type of an optional library that the sources name."""
    foreign = sorted({found for source in sources for found in FOREIGN_TYPE.findall(source)})
    return [f"namespace {library} {{ {'template <class...>' if arguments else ''} struct {name} {{}}; }}"
            for library, name, arguments in foreign]


def parse(headers: list[str], include_dir: Path) -> TranslationUnit:
    optional = [header for header in headers if OPTIONAL_BACKEND.match(header)]
    lines = [*(f"#include <{header}>" for header in headers if header not in optional),
             f"#error {ERRORS_ARE_EXPECTED}",
             *stand_ins([(include_dir / header).read_text("utf-8") for header in optional]),
             *(f"#include <{header}>" for header in optional)]
    flags = ["-std=c++20", "-ferror-limit=0", "-w", f"-I{include_dir}", "-isystem/usr/include/eigen3"]
    unit = Index.create().parse("unit.cpp", flags, [("unit.cpp", "\n".join(lines))],
                                KEEP_GOING | TranslationUnit.PARSE_INCOMPLETE)
    first_error = next(iter(unit.diagnostics))
    if first_error.spelling != ERRORS_ARE_EXPECTED:
        raise UnreadableHeaders(str(first_error))
    return unit


def read_headers(include_dir: Path) -> list[Declaration]:
    """Every public declaration, macros too, by file and then in the file's order."""
    headers = sorted(path.relative_to(include_dir).as_posix() for path in include_dir.rglob("*.hpp"))
    unit = parse(headers, include_dir)
    # By place, since an instantiation of a variable template comes later as if it were the template again.
    by_place: dict[tuple[str, int], Declaration] = {}
    for child in unit.cursor.get_children():
        if child.kind == CursorKind.NAMESPACE and child.spelling == "foreshape":
            for cursor, prefix in public_in(child, ""):
                by_place.setdefault((cursor.location.file.name, cursor.location.offset),
                                    describe(cursor, prefix, include_dir))
    found = list(by_place.values())
    for header in headers:
        for comment, head, name in MACRO.findall((include_dir / header).read_text("utf-8")):
            found.append(Declaration(name, head, text_of_comment(comment), header))
    return sorted(found, key=lambda declaration: declaration.file)
