#include <string>

#include "foreshape/rules/signature.hpp"
#include "support/catch.hpp"
#include "support/rule_checks.hpp"

namespace {

namespace fs = foreshape;

fs::dynamic_array<fs::tensor_info> by_signature(fs::rule_context& check, const char* source,
                                                fs::array_view<fs::abstract> operands) {
  return fs::detail::rules::signature_results(check, fs::detail::read_signature(source).value(), operands);
}

/// The results with their conditions, or the sentence of the refusal.
std::string call(const char* source, support::operands_text operands, std::int64_t fresh_name_seed = -1) {
  fs::rule_context check("op", {.fresh_name_seed = fresh_name_seed});
  fs::abstract results = fs::detail::as_abstract(by_signature(check, source, support::parse_all(operands)));
  if (results.items().size() == 1) results = fs::abstract(results.items()[0]);
  if (!fs::detail::conclude(check, results)) return to_string(check.reason());
  return support::summary(results);
}

std::string fault(const char* source) {
  const auto read = fs::detail::read_signature(source);
  if (read) return "";
  const std::string message = read.error().message;
  return message.substr(message.find("at offset"));
}

TEST_CASE("a signature's names are local") {
  CHECK(call("f32[b,t,d] -> f32[b,d]", {"f32[t,b,8]"}) == "f32[t,8]");
  CHECK(call("f32[b,t] -> (f32[t], i64[b,2*t])", {"f32[0,P{0..}]"}) == "(f32[P{0..}], i64[0,2*P{0..}])");
  CHECK(call("f32[n], f32[n] -> f32[n]", {"f32[A]", "f32[B]"}) == "f32[A] if B == A");
  CHECK(call("f32[n], f32[n] -> f32[n]", {"f32[3]", "f32[4]"}) ==
        "ValueError: operand 1 must be f32[n], where n is 3, but on axis 0, 4 != 3");
  CHECK(call("f32[t] -> f32[min(t,1)]", {"f32[0]"}) == "f32[0]");
  CHECK(call("f32[t] -> f32[t-2]", {"f32[T]"}) == "f32[T-2] if T >= 2");
  CHECK(call("f32[t{1..512}] -> f32[t]", {"f32[T]"}) == "f32[T] if T <= 512");
  CHECK(call("f32[t{1..}] -> f32[t]", {"f32[0]"}) == "ValueError: operand 0 must be f32[t{1..}], but on axis 0, 0 < 1");
}

TEST_CASE("a signature solves its formulas") {
  CHECK(call("f32[3*d] -> f32[d]", {"f32[12]"}) == "f32[4]");
  CHECK(call("f32[3*d] -> f32[d]", {"f32[D]"}) == "f32[D/3] if D % 3 == 0");
  CHECK(call("f32[p+t], f32[t] -> f32[p]", {"f32[P+T]", "f32[T]"}) == "f32[P]");
  CHECK(call("f32[p+t], f32[t] -> f32[p]", {"f32[2]", "f32[3]"}) ==
        "ValueError: operand 0 must be f32[p+t], where p cannot be negative, but on axis 0, -1 < 0");
  CHECK(call("f32[h*d], f32[h] -> f32[d]", {"f32[8*H]", "f32[H]"}) == "f32[8]");
  CHECK(call("f32[h*w] -> f32[h]", {"f32[6]"}) == "f32[?] if 6 == ?");
}

TEST_CASE("a signature has groups, dtype variables and operands that it leaves open") {
  CHECK(call("f32[*b,d], f32[e,d] -> f32[*b,e]", {"f32[B,T,4]", "f32[8,4]"}) == "f32[B,T,8]");
  CHECK(call("f32[c,*s], f32[*s] -> f32[2,*s,c]", {"f32[3]", "f32[]"}) == "f32[2,3]");
  CHECK(call("f32[*s], f32[*s] -> f32[*s]", {"f32[2,3]", "f32[2]"}) ==
        "ValueError: operand 1 must be f32[*s], where *s is [2,3], but the ranks of [2] and [2,3] differ");
  CHECK(call("f32[*,a,b] -> f32[a]", {"f32[3]"}) == "ValueError: operand 0 must be f32[*,a,b], but its rank is 1");
  CHECK(call("X[n], ?[n], any -> X[n]", {"f16[2]", "i64[2]", "(1, 2)"}) == "f16[2]");
  CHECK(call("X[n], X[n] -> X[n]", {"f16[2]", "f32[2]"}) ==
        "TypeError: operand 1 must be X[n], where X is f16, but its dtype is f32");
  CHECK(call("f32[n] -> f32[n]", {"i64[2]"}) == "TypeError: operand 0 must be f32[n], but its dtype is i64");
  CHECK(call("f32[] -> f32[]", {"1.5"}) == "TypeError: operand 0 must be f32[], not f64(1.5)");
  CHECK(call("-> f32[2]", {"f32[2]"}) == "TypeError: there must be 0 operands, not 1");
}

TEST_CASE("a signature does not guess at what is unknown") {
  CHECK(call("f32[n,?] -> f32[n]", {"f32[?,3]"}) == "f32[?]");
  CHECK(call("f32[n,n] -> f32[]", {"f32[?,?]"}) == "f32[] if ? == ?");
  CHECK(call("f32[n,n] -> f32[n]", {"f32[?,3]"}) == "f32[3] if ? == 3");
  CHECK(call("f32[*s] -> i64[*s]", {"f32[*]"}) == "i64[*]");
  CHECK(call("f32[a,2] -> f32[a,4]", {"f32[*]"}) == "f32[?,4] if the shape of unknown rank fits rank 2");
  CHECK(call("f32[n] -> f32[k], i64[k]", {"f32[4]"}, 7) == "(f32[_7{0..}], i64[_7{0..}])");
}

TEST_CASE("a malformed signature is refused at its fault") {
  CHECK(fault("f32[b] f32[b]") == "at offset 7: expected a comma or ->");
  CHECK(fault("f23[b] -> f32[b]") == "at offset 0: expected a dtype, ?, a capitalised name for a dtype, or any");
  CHECK(fault("f32[b,,t] -> f32[b]") == "at offset 6: expected a dim");
  CHECK(fault("f32[b t] -> f32[b]") == "at offset 6: expected a comma or ]");
  CHECK(fault("f32[*a,*b] -> f32[]") == "at offset 7: expected a dim, since a tensor has at most one *");
  CHECK(fault("f32[-1] -> f32[]") == "at offset 4: the shape [-1] has a negative dim");
  CHECK(fault("f32[b] -> f32[b]]") == "at offset 16: expected the end");
  CHECK(fault("f32[b] ->") == "at offset 9: expected a dtype, ?, a capitalised name for a dtype, or any");
}

}  // namespace
