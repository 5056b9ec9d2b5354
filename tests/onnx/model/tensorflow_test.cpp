// The graphs that tf2onnx writes for TensorFlow's loops, crops and slices.

#include <cstddef>
#include <string>

#include "support/catch.hpp"
#include "support/infer_text.hpp"

namespace {

using support::infer_text;
using support::summary;

/// The summary of a model of which every check is made.
std::string checked_summary(const std::string& source) {
  const foreshape::onnx::report found = infer_text(source);
  return summary(found) + support::unchecked(found);
}

/// A masked Keras RNN. Its counters are compared as floats, and a step that is masked keeps the state.
std::string recurrent(const std::string& most_trips) {
  return R"(
    input x: f32[T,B,3]
    input mask: bool[T,B,1]
    weight none: f32[]{0}
    weight start: i32[]{0}
    weight one: i32[]{1}
    weight first: i64[]{0}
    dims = Shape(x)
    narrow = Cast<to=6>(dims)
    length = Gather(narrow, first)
    trips = Cast<to=7>(length)
    real_length = Cast<to=1>(length)
    starts = Less(none, real_length)
    initial = Gather(x, first)
    graph
      input trip
      input go
      input time
      input state
      input limit
      row = Gather(x, time)
      is_set = Gather(mask, time)
      is_masked = Not(is_set)
      takes = Cast<to=1>(is_set)
      keeps = Cast<to=1>(is_masked)
      taken = Mul(takes, row)
      kept = Mul(state, keeps)
      next = Add(taken, kept)
      later = Add(time, one)
      real_trip = Cast<to=1>(trip)
      real_later = Cast<to=1>(later)
      real_limit = Cast<to=1>(limit)
      has_trips = Less(real_trip, real_length)
      has_time = Less(real_later, real_limit)
      more = And(has_trips, has_time)
      output more
      output later
      output next
      output limit
      output next
    end
    output last
    output all
    end_time, last, end_limit, all = Loop<body=@0>()" +
         most_trips + ", starts, start, initial, length)";
}

TEST_CASE("A loop that compares its counters as floats keeps its length") {
  CHECK(checked_summary(recurrent("trips")) == "f32[B,3], f32[T,B,3]");
  CHECK(checked_summary(recurrent("_")) == "f32[B,3], f32[T,B,3]");
}

/// Pads axis 1 of `x` to a multiple of `rate`, as for a dilated convolution, and crops it again into `y`.
std::string pad_and_crop(const std::string& x, const std::string& y, int rate) {
  std::string lines = "weight #rate: i64[1]{" + std::to_string(rate) + "}\n #x = Identity(" + x + R"()
    #length = Shape<start=1>(#x)
    #rest = Mod(#length, #rate)
    #gap = Sub(#rate, #rest)
    #crop = Mod(#gap, #rate)
    #pads = Concat<axis=0>(zero, zero, zero, #crop)
    #padded = Pad(#x, #pads)
    #is_whole = Equal(#crop, zero)
    #is_cut = Not(#is_whole)
    #whole = Cast<to=7>(#is_whole)
    #cut = Cast<to=7>(#is_cut)
    #sign = Neg(#cut)
    #from_end = Mul(#crop, #sign)
    #to_end = Mul(most, #whole)
    #end = Add(#from_end, #to_end)
  )" + y + " = Slice(#padded, zero, #end, one)\n";
  for (std::size_t at = 0; (at = lines.find('#', at)) != std::string::npos;) lines.replace(at, 1, y + "_");
  return lines;
}

const std::string numbers = R"(
  input x: f32[B,T]
  weight zero: i64[1]{0}
  weight one: i64[1]{1}
  weight two: i64[1]{2}
  weight back: i64[1]{-1}
  weight most: i64[1]{2147483647}
  weight large: i64[1]{1000000000}
  weight least: i64[1]{-1000000000}
  output y
)";

TEST_CASE("A crop that ends at a flag times 2^31 - 1 undoes its padding") {
  for (const int rate : {2, 3, 4, 12, 36}) {
    INFO(rate);
    CHECK(checked_summary(numbers + pad_and_crop("x", "y", rate)) == "f32[B,T]");
    CHECK(checked_summary(numbers + "half = Slice(x, zero, most, one, two)\n" + pad_and_crop("half", "inner", rate) +
                          pad_and_crop("inner", "y", 2)) == "f32[B,(T+1)/2]");
  }
}

TEST_CASE("A size of -1, to which 2^31 - 1 is added, is the rest of the axis") {
  CHECK(checked_summary(numbers + "weight start: i32[1]{0}\n weight end: i32[1]{2147483646}\n" +
                        "y = Slice(x, start, end)") == "f32[B,T]");
}

TEST_CASE("A masked bound of 10^9 is the end of any shorter axis") {
  CHECK(checked_summary(numbers + "y = Slice(x, zero, large, one, two)") == "f32[B,(T+1)/2] if T <= 999999999");
  CHECK(checked_summary(numbers + "y = Slice(x, large, least, one, back)") == "f32[B,T] if T <= 999999999");
  // x[:, T - 1], whose end is raised to 10^9 as a float.
  CHECK(checked_summary(numbers + R"(
    length = Shape<start=1>(x)
    last = Sub(length, one)
    real_end = Cast<to=1>(length)
    real_large = Cast<to=1>(large)
    raised = Max(real_end, real_large)
    masked = Cast<to=7>(raised)
    column = Slice(x, last, masked, one, large)
    y = Squeeze(column, one))") == "f32[B] if T <= 999999999");
}

}  // namespace
