#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <utility>

#include "graph/graph_checks.hpp"

namespace {

using namespace foreshape;
using namespace graph_checks;

using words = dynamic_array<std::int32_t>;

TEST_CASE("set slots match the element shape, and may differ from each other") {
  const tensor_list list = list_from("tl(f32, [?,3], {[2,3], _, [5,3]})");
  CHECK(string_of(to_string(list)) == "tl(f32, [?,3], {[2,3], _, [5,3]})");
  CHECK(string_of(to_string(list.as_tensor())) == "f32[3]");
  CHECK(list.slot(2).dims == shape{5, 3});
  CHECK_FALSE(list.slot(1).is_set);
  CHECK(tensor_list::from_abstract(list.to_abstract()) == list);
  CHECK(kind_of(tensor_list::try_make(dtype::f32, shape_from("[?,3]"), {shape{2, 4}})) == "ValueError");
  CHECK(kind_of(tensor_list::try_make(dtype::f32, {}, {list_slots::unset(-1)})) == "ValueError");
  CHECK_FALSE(tensor_list::is_list(parse("kw(\"tensor_list\", 3)")));
  CHECK_THROWS_AS(tensor_list::from_abstract(parse("f32[2]")), error);
}

TEST_CASE("dtypes have MindSpore's codes") {
  const std::pair<dtype, std::int32_t> codes[] = {
      {dtype::unknown, 0}, {dtype::boolean, 30}, {dtype::i8, 32},  {dtype::i16, 33}, {dtype::i32, 34},
      {dtype::i64, 35},    {dtype::u8, 37},      {dtype::u16, 38}, {dtype::u32, 39}, {dtype::u64, 40},
      {dtype::f16, 42},    {dtype::f32, 43},     {dtype::f64, 44}, {dtype::bf16, 45}};
  for (const auto& [type, code] : codes) {
    CHECK(encode(tensor_list(type, {}))[0] == code);
    CHECK(decode_tensor_list({code, 0, 0}).type() == type);
  }
  CHECK(decode_tensor_list({31, 0, 0}).type() == dtype::i32);
  CHECK(decode_tensor_list({36, 0, 0}).type() == dtype::u32);
  CHECK(decode_tensor_list({41, 0, 0}).type() == dtype::f32);
  CHECK(kind_of(try_encode(tensor_list(dtype::i4, {}))) == "ValueError");
}

TEST_CASE("a list encodes as int32 words, which decode to it") {
  const std::pair<const char*, words> cases[] = {
      {"tl(f32, [?,3], {[2,3], [5,3]})", {43, 2, -1, 3, 2, 2, 2, 3, 2, 5, 3}},
      {"tl(i32, [], {})", {34, 0, 0}},
      {"tl(f32, [4], ?)", {43, 1, 4, -1}},
      {"tl(f32, [*], {_})", {43, -1, 1, -1}},
      {"tl(f32, [*], {[], []})", {43, -1, 2, 0, 0}}};
  for (const auto& [list, encoded] : cases) {
    CHECK(encode(list_from(list)) == encoded);
    CHECK(string_of(to_string(decode_tensor_list(encoded))) == list);
  }
  CHECK(encode_compat(list_from("tl(f32, [*], {_})")) == words{43, 0, 1, 0});
  CHECK(encode(list_from("tl(f32, [B], ?)")) == words{43, 1, -1, -1});
  CHECK(kind_of(try_encode(list_from("tl(f32, [2147483648], ?)"))) == "ValueError");
  CHECK(kind_of(try_encode(list_from("tl(f32, [?], {[2147483648]})"))) == "ValueError");
  CHECK(kind_of(try_encode(tensor_list::make(dtype::f32, {}, {list_slots::unset(max_list_length)}))) == "ValueError");
}

TEST_CASE("decoding repairs MindSpore's data, and checks everything") {
  const std::pair<words, const char*> readable[] = {{{}, "tl(?, [*], ?)"},
                                                    {{43, 1, 4, 1, 1, 4}, "tl(f32, [4], {[4]})"},
                                                    {{43, 0, 1, 1, 4}, "tl(f32, [*], {[4]})"},
                                                    {{43, 1, -1, 2, 2, 4, 4, 0}, "tl(f32, [*], {[4,4], []})"},
                                                    {{43, 1, 4, 1, 0}, "tl(f32, [4], {_})"},
                                                    {{43, 1, 4, -7}, "tl(f32, [4], ?)"}};
  for (const auto& [encoded, list] : readable) CHECK(string_of(to_string(decode_tensor_list(encoded))) == list);

  const words faulty[] = {{43},
                          {43, 2, 5},
                          {34, 0, 0, 9},
                          {43, 0, -1, 9},
                          {99, 0, 0},
                          {43, -2, 0},
                          {43, 1, -2, 0},
                          {43, -1, 1, -2},
                          {43, 1, 4, 1, 1, 5},
                          {43, 0, INT32_MAX},
                          {43, INT32_MAX, 0},
                          {43, 3, INT32_MAX, INT32_MAX, INT32_MAX, 0}};
  for (const words& encoded : faulty) CHECK(kind_of(try_decode_tensor_list(encoded)) == "ValueError");
  CHECK(kind_of(try_decode_tensor_list({43, 0, 1, 0}, 2)) == "ValueError");
  CHECK(decode_tensor_list({43, 0, 1, 0}, 1).length() == 1);
  CHECK_FALSE(decode_tensor_list({43, 0, -1}, 2).has_length());
}

TEST_CASE("whatever decodes survives another round trip") {
  std::mt19937 random(4);
  int decoded = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    words data{43};
    for (auto left = random() % 8; left > 0; --left) data.push_back(static_cast<std::int32_t>(random() % 5) - 2);
    const outcome<tensor_list> list = try_decode_tensor_list(data);
    if (!list) continue;
    ++decoded;
    CHECK(decode_tensor_list(encode(list.value())) == list.value());
  }
  CHECK(decoded > 100);
}

TEST_CASE("the operands of list ops are i32 tensors, and need contents") {
  const char* const list = "tl(f32, [*], {_})";
  check_nodes({{"TensorListGetItem", {list, "=0", "i32[2]{-1,3}"}, "f32[?,3]"},
               {"TensorListGetItem", {list, "i32[]{0}", "i32[]{-1}"}, "f32[*]"},
               {"TensorListGetItem", {list, "=0", "i32[2]{B,3}"}, "f32[B,3]"},
               {"TensorListGetItem", {list, "i32[1]", "=(2,)"}, "deferred f32[*]"},
               {"TensorListGetItem", {list, "=0", "i32[2]"}, "deferred f32[*]"},
               {"TensorListGetItem", {"~tl(f16, [2], {[2]})", "=0", "=(2,)"}, "deferred f16[*]"},
               {"TensorListGetItem", {list, "f32[1]{0}", "=(2,)"}, "TypeError"},
               {"TensorListGetItem", {list, "=0", "i64[1]{2}"}, "TypeError"},
               {"TensorListGetItem", {list, "i32[2]{0,1}", "=(2,)"}, "ValueError"},
               {"TensorListGetItem", {list, "=0", "i32[]{2}"}, "ValueError"},
               {"TensorListGetItem", {list, "=0", "=(-2,)"}, "ValueError"},
               {"TensorListGetItem", {list, "=0", "i32[1,1]{2}"}, "ValueError"},
               {"Relu", {list}, "TypeError"}});
}

TEST_CASE("lists are made from a tensor or reserved") {
  const attribute of_f32{"element_dtype", dtype::f32};
  check_nodes({{"TensorListFromTensor", {"f32[2,3]", "=(-1,)"}, "tl(f32, [?], {[3], [3]})"},
               {"TensorListFromTensor", {"f32[B,3]", "=(3,)"}, "tl(f32, [3], ?)"},
               {"TensorListFromTensor", {"f32[1,D]", "=(3,)"}, "tl(f32, [3], {[3]}) if D == 3"},
               {"TensorListFromTensor", {"f32[1000000000,3]", "=(3,)"}, "tl(f32, [3], {[3] x 1000000000})"},
               {"TensorListFromTensor", {"f32[2,3]", "i32[1]"}, "deferred tl(f32, [*], ?)"},
               {"TensorListFromTensor", {"~f32[2,3]", "=(3,)"}, "deferred tl(f32, [*], ?)"},
               {"TensorListFromTensor", {"f32[]", "=()"}, "ValueError"},
               {"TensorListFromTensor", {"f32[2,3]", "=(4,)"}, "ValueError"},
               {"TensorListFromTensor", {"f32[4294967296]", "=()"}, "ValueError"},
               {"TensorListReserve", {"=(-1, 3)", "=2"}, "tl(f32, [?,3], {_, _})", {of_f32}},
               {"TensorListReserve", {"=(-1, 3)", "=0"}, "tl(f32, [?,3], {})", {of_f32}},
               {"TensorListReserve", {"=(-1, 3)", "i32[1]{T}"}, "tl(f32, [?,3], ?)", {of_f32}},
               {"TensorListReserve", {"=(-1, 3)", "i32[1]"}, "deferred tl(f32, [*], ?)", {of_f32}},
               {"TensorListReserve", {"=(-1, 3)", "=-1"}, "ValueError", {of_f32}},
               {"TensorListReserve", {"=(-1, 3)", "=2"}, "TypeError"}});
}

TEST_CASE("get_item gives a set slot's shape, or merges all that is known") {
  const char* const list = "tl(f32, [?,3], {[2,3], _})";
  check_nodes({{"TensorListGetItem", {list, "=0", "i32[2]"}, "f32[2,3]"},
               {"TensorListGetItem", {list, "=1", "=(4, -1)"}, "f32[4,3]"},
               {"TensorListGetItem", {list, "=1", "=(-1, -1)"}, "f32[2,3]"},
               {"TensorListGetItem", {list, "=2", "=(-1, -1)"}, "IndexError"},
               {"TensorListGetItem", {list, "=-1", "=(-1, -1)"}, "IndexError"},
               {"TensorListGetItem", {list, "=1", "=(4, 4)"}, "ValueError"},
               {"TensorListGetItem", {"tl(f32, [3], {})", "=0", "=(3,)"}, "IndexError"},
               {"TensorListGetItem", {"tl(f32, [3], ?)", "=0", "=(3,)"}, "deferred f32[*]"},
               {"TensorListGetItem", {"tl(?, [3], {_})", "=0", "=(3,)"}, "deferred ?[*]"}});
}

TEST_CASE("set_item gives one slot the item's shape") {
  const char* const list = "tl(f32, [?], {_, _})";
  check_nodes(
      {{"TensorListSetItem", {list, "=1", "f32[5]"}, "tl(f32, [?], {_, [5]})"},
       {"TensorListSetItem", {"tl(?, [*], {})", "=0", "f32[5]"}, "tl(f32, [5], {[5]})"},
       {"TensorListSetItem", {"tl(f32, [?], {[4], [4], [4]})", "=1", "f32[5]"}, "tl(f32, [?], {[4], [5], [4]})"},
       {"TensorListSetItem", {"tl(f32, [*], {_})", "=0", "f32[5]"}, "tl(f32, [*], {[5]})"},
       {"TensorListSetItem", {"tl(f32, [?], ?)", "=0", "f32[5]"}, "deferred tl(f32, [*], ?)"},
       {"TensorListSetItem", {"tl(f32, [?], {})", "=1", "f32[5]"}, "IndexError"},
       {"TensorListSetItem", {list, "=2", "f32[5]"}, "IndexError"},
       {"TensorListSetItem", {list, "=1", "i32[5]"}, "TypeError"},
       {"TensorListSetItem", {list, "=1", list}, "TypeError"},
       {"TensorListSetItem", {list, "=1", "f32[5,1]"}, "ValueError"}});
}

TEST_CASE("stack merges the operand, the element shape and the set slots") {
  check_nodes({{"TensorListStack", {"tl(f32, [?], {[5], _})", "=(-1,)"}, "f32[2,5]"},
               {"TensorListStack", {"tl(f32, [3], {})", "=(3,)"}, "f32[0,3]"},
               {"TensorListStack", {"tl(f32, [?], {_})", "=(-1,)"}, "f32[1,?]"},
               {"TensorListStack", {"tl(f32, [*], {[B], [4]})", "i32[]{-1}"}, "f32[2,4] if B == 4"},
               {"TensorListStack", {"tl(f32, [3], ?)", "=(3,)"}, "deferred f32[*]"},
               {"TensorListStack", {"tl(?, [3], {_})", "=(3,)"}, "deferred ?[*]"},
               {"TensorListStack", {"tl(f32, [?], {[5], [6]})", "=(-1,)"}, "ValueError"},
               {"TensorListStack", {"f32[2]", "=()"}, "TypeError"}});
}

static_assert(to_string(decode_tensor_list({43, 1, 4, 1, 1, 4})) == "tl(f32, [4], {[4]})");
static_assert(encode_compat(tensor_list(dtype::f32, shape::unranked())) == words{43, 0, -1});

}  // namespace
