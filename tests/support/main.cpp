// For Catch2 v2, which not every system ships with a compiled main. v3 brings its own.
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
