"""Checks that are fully static leave nothing in an object file."""

from collections.abc import Iterator

from suite import preludes
from suite.bench import Bench, execute
from suite.results import Fact, Result

STATIC_CHECKS = """
constexpr auto B = dim<"B">;
constexpr auto H = dim<"H">;

constexpr auto classify(auto images) {
  auto features = relu(conv<window{.stride = 2, .padding = 3}>(images, tensor<f32, 64, 3, 7, 7>{}));
  return softmax<-1>(linear(sum<2, 3>(features), tensor<f32, 10, 64>{}));
}
static_assert(classify(tensor<f32, B, 3, H, 224>{}) == "f32[B,10]"_abs);

constexpr auto parameters = make_dict(make_tuple(str_c<"weight">), make_tuple(tensor<f32, 10, 64>{}));
static_assert(dict_getitem(parameters, str_c<"weight">) == tensor<f32, 10, 64>{});
static_assert(tuple_setitem(make_tuple(int_c<1>, int_c<2>), int_c<0>, int_c<3>) == "(3, 2)"_abs);
"""

CODE_AND_DATA = (".text", ".data", ".rodata", ".bss", ".tdata", ".tbss", ".init_array", ".ctors")


def object_bytes(bench: Bench, name: str, source: str) -> int:
    path = bench.write(name, source)
    execute(bench.command("-O2", "-c", path, "-o", path.with_suffix(".o")))
    sections = execute(["size", "-A", path.with_suffix(".o")])[1].splitlines()
    return sum(int(line.split()[1]) for line in sections if line.startswith(CODE_AND_DATA))


def run(bench: Bench) -> Iterator[Result]:
    static = object_bytes(bench, "static_checks", preludes.FORESHAPE + STATIC_CHECKS)
    # The control shows that the measurement sees code when there is some.
    control = object_bytes(bench, "one_function", "int one() { return 1; }")
    yield Fact("fully static checks leave no code or data in an -O2 object file",
               f"{static} bytes, where one small function leaves {control}", holds=static == 0 and control > 0)
