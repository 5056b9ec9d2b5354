"""A chain of matrix products, no two with the same shapes, of which only the types are worked out."""

from collections.abc import Iterator

from suite import preludes
from suite.bench import Bench, Library
from suite.results import Growth, Ratio, Result

COUNTS = (5, 25, 100, 500, 1500, 5000)

# PlainObject is the matrix that the product would be stored in; without it the expression types nest ever deeper.
EIGEN_PRODUCT = """
template <int Rows, int Columns>
using matrix = Eigen::Matrix<float, Rows, Columns>;
template <class A, class B>
using product = typename decltype(std::declval<A>() * std::declval<B>())::PlainObject;
"""


def with_foreshape(count: int) -> str:
    lines = ["constexpr auto x0 = tensor<f32, 4, 5>{};"]
    lines += [f"constexpr auto x{step + 1} = matmul(x{step}, tensor<f32, {step + 5}, {step + 6}>{{}});"
              for step in range(count)]
    lines += [f"static_assert(x{count} == tensor<f32, 4, {count + 5}>{{}});"]
    return "\n".join(lines)


def with_eigen(count: int) -> str:
    lines = ["using x0 = matrix<4, 5>;"]
    lines += [f"using x{step + 1} = product<x{step}, matrix<{step + 5}, {step + 6}>>;" for step in range(count)]
    lines += [f"static_assert(std::is_same_v<x{count}, matrix<4, {count + 5}>>);"]
    return "\n".join(lines)


FORESHAPE = Library("foreshape", preludes.FORESHAPE, with_foreshape)
EIGEN = Library("Eigen fixed-size types", preludes.EIGEN + EIGEN_PRODUCT, with_eigen, largest_size=100)


def run(bench: Bench) -> Iterator[Result]:
    # A hundred of ours are too few to stand out from the noise of the include, and 500 of Eigen's take gigabytes.
    our_count, their_count = bench.table_size(COUNTS, 500), bench.table_size(COUNTS, 100)
    costs = (bench.series("matmul", [FORESHAPE], COUNTS, our_count)
             | bench.series("matmul", [EIGEN], COUNTS, their_count))
    yield Ratio(f"one matmul in a chain of {our_count}", f"{EIGEN.name}, in a chain of {their_count}",
                costs[FORESHAPE.name][our_count].per(our_count), costs[EIGEN.name][their_count].per(their_count),
                target=0.03)
    yield Growth("matmul", "a chain of distinct matmuls", "matmuls", our_count, costs)
