// Catch2 v2 has no library to link; v3 brings its own main.
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
