#pragma once

// Faults that the steps `tidy` and `ternary` must find, to show that they are looking.

struct WronglyNamed {
  constexpr ~WronglyNamed() {}
};

constexpr WronglyNamed destroyed_twice(bool condition) {
  return condition ? WronglyNamed() : WronglyNamed();
}
