"""Compiles each mistake in a file, and checks where the first error is, how long the output is and what it says.

A file whose wrong lines end in `// says: WORDS` is compiled just once, for the words alone. There,
`// asserts: WORDS` is for a static_assert in a header.

Usage: check_mistakes.py COMPILER INCLUDE_DIR FILE MOST_LINES
"""

import re
import subprocess
import sys
from pathlib import Path

# The sentence, or its end, stands in a comment just below the line that is wrong.
MISTAKE = re.compile(r"if MISTAKE == (\d+)\n.*?^/\*\n(.*?)\n\*/", re.DOTALL | re.MULTILINE)
MOST_BYTES = 10_000
# g++ lists the other overloads of an operator, and goes on after the first error in a function.
LONGER = "// a longer output"
SAYS = re.compile(r"// says: (.*)")
ASSERTS = re.compile(r"// asserts: (.*)")
PIECE = re.compile(r'say<\w+>\{"((?:[^"\\]|\\.)*)"\}')


def sentence_in(output: str) -> str:
    return re.sub(r"\\(.)", r"\1", "".join(PIECE.findall(output)))


def problems(output: str, place: str, sentence: str, most_lines: int) -> list[str]:
    lines = output.splitlines()
    errors = [line for line in lines if "error:" in line]
    said = [sentence_in(line) for line in lines]
    found = []
    if not errors or not errors[0].startswith(place):
        found.append(f"the first error is not at {place}")
    if len(lines) > most_lines:
        found.append(f"the output has {len(lines)} lines")
    if len(output.encode()) > MOST_BYTES:
        found.append(f"the output has {len(output.encode())} bytes")
    if not any(words.endswith(sentence) for words in said):
        found.append(f"it does not say: {sentence}")
    return found


def check_lines(command: list[str], file: str, source: str) -> int:
    """Each marked line gets a diagnostic with its words, and no other line gets one."""
    version = subprocess.run([command[0], "--version"], capture_output=True, text=True).stdout
    limit = ["-ferror-limit=0"] if "clang" in version else []
    output = subprocess.run([*command, *limit], capture_output=True, text=True).stderr
    # The compiler quotes the wrong line, and with it the words that it is to say.
    output = ASSERTS.sub("", SAYS.sub("", output))
    parts = re.split(rf"^{re.escape(file)}:(\d+):\d+: (?:error|warning):", output, flags=re.MULTILINE)
    said: dict[int, str] = {}
    for number, words in zip(parts[1::2], parts[2::2]):
        said[int(number)] = said.get(int(number), "") + words + sentence_in(words)
    wanted = {number: mark[1] for number, line in enumerate(source.splitlines(), 1) if (mark := SAYS.search(line))}
    failures = [f"line {number} does not say: {words}" for number, words in wanted.items()
                if words not in said.get(number, "")]
    failures += [f"nothing asserts: {words}" for words in ASSERTS.findall(source) if words not in output]
    failures += [f"line {number} is refused" for number in said.keys() - wanted.keys()]
    print("\n".join([*failures, output]) if failures else f"{len(wanted)} mistakes read as they should")
    return 1 if failures else 0


def main(compiler: str, include_dir: str, file: str, most_lines: str) -> int:
    source = Path(file).read_text("utf-8")
    command = [compiler, "-std=c++20", "-fsyntax-only", "-I", include_dir, file]
    if SAYS.search(source):
        return check_lines(command, file, source)
    subprocess.run(command, check=True)
    mistakes = list(MISTAKE.finditer(source))
    failures = 0
    for mistake in mistakes:
        line = source.count("\n", 0, mistake.start(2)) - 1
        output = subprocess.run([*command, f"-DMISTAKE={mistake[1]}"], capture_output=True, text=True).stderr
        allowed = int(most_lines) * (3 if LONGER in mistake[0] else 1)
        found = problems(output, f"{file}:{line}:", " ".join(mistake[2].splitlines()), allowed)
        if found:
            failures += 1
            print(f"Mistake {mistake[1]}: {'; '.join(found)}\n{output}")
    print(f"{len(mistakes) - failures} of {len(mistakes)} mistakes read as they should")
    return 0 if mistakes and not failures else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
