// Mistakes that users make. check_mistakes.py compiles this once for each, and looks for the sentence in the comment.
// With no MISTAKE defined it compiles.

#include <foreshape/foreshape.hpp>

namespace fs = foreshape;
using fs::f16, fs::f32, fs::i64, fs::tensor;
using namespace fs::literals;

constexpr auto B = fs::dim<"B">;
constexpr auto T = fs::dim<"T">;
constexpr auto hidden = tensor<f32, B, T, 768>{};
constexpr auto images = tensor<f32, B, 3, 32, 32>{};

// clang-format off
#if MISTAKE == 1
auto y = fs::matmul(tensor<f32, B, 128>{}, tensor<f32, 127, 10>{});
/*
ValueError: matmul(f32[B,128], f32[127,10]): the inner dims must be equal, but 128 != 127
*/
#elif MISTAKE == 2
auto y = fs::add(tensor<f32, B, T>{}, tensor<f32, T, B>{});
/*
ValueError: add(f32[B,T], f32[T,B]): the shapes must broadcast, but on axis 1, T and B are not known to be equal;
the operands look transposed: transpose<0, 1> of [T,B] would fit
*/
#elif MISTAKE == 3
auto y = fs::add(hidden, tensor<f16, 768>{});
/*
TypeError: add(f32[B,T,768], f16[768]): the operands must have the same dtype, but f32 != f16
*/
#elif MISTAKE == 4
auto y = fs::reshape<B, T, 10, -1>(hidden);
/*
ValueError: reshape<B, T, 10, -1>(f32[B,T,768]): the dims beside -1 must divide the element count, but 768*B*T is
not a multiple of 10*B*T
*/
#elif MISTAKE == 5
auto y = fs::conv<>(images, tensor<f32, 64, 4, 3, 3>{});
/*
ValueError: conv(f32[B,3,32,32], f32[64,4,3,3]): the input's channels must equal the weight's, but 3 != 4
*/
#elif MISTAKE == 6
auto y = fs::max_pool<fs::window{.kernel = 33}>(images);
/*
ValueError: max_pool<kernel=33>(f32[B,3,32,32]): the kernel must fit in the padded input, but on axis 2, 33 > 32
*/
#elif MISTAKE == 7
auto y = fs::concat<1>(hidden, tensor<f32, B, 1, 512>{});
/*
ValueError: concat<1>(f32[B,T,768], f32[B,1,512]): the dims that are not joined must be equal, but on axis 2, 768 !=
512
*/
#elif MISTAKE == 8
auto y = fs::softmax<3>(hidden);
/*
IndexError: softmax<3>(f32[B,T,768]): axis 3 is out of range for rank 3
*/
#elif MISTAKE == 9
auto y = fs::squeeze<0>(hidden);
/*
ValueError: squeeze<0>(f32[B,T,768]): the dim B on axis 0 may or may not be 1, so the result has no fixed rank
*/
#elif MISTAKE == 10
auto y = fs::embedding(tensor<f32, B, T>{}, tensor<f32, 1000, 64>{});
/*
TypeError: embedding(f32[B,T], f32[1000,64]): the ids must have dtype i32 or i64, not f32
*/
#elif MISTAKE == 11
auto y = fs::expect(hidden, tensor<f32, B, T, 512>{});
/*
ValueError: expect(f32[B,T,768], f32[B,T,512]): expected 512 on axis 2, but got 768
*/
#elif MISTAKE == 12
auto y = fs::scaled_dot_product_attention(tensor<f32, B, 32, T, 64>{}, tensor<f32, B, 6, T, 64>{}, tensor<f32, B, 6, T, 64>{});
/*
ValueError: scaled_dot_product_attention(f32[B,32,T,64], f32[B,6,T,64], f32[B,6,T,64]): the query heads must be a
multiple of the key and value heads, but 32 is not a multiple of 6
*/
#elif MISTAKE == 13
auto y = fs::repeat<1LL << 40, 1LL << 40>(tensor<f32, B, 2>{});
/*
ValueError: repeat<1099511627776, 1099511627776>(f32[B,2]): the element count of [1099511627776*B,2199023255552]
overflows 64 bits
*/
#elif MISTAKE == 14
auto y = fs::pad<-20, -20>(images);
/*
ValueError: pad<-20, -20>(f32[B,3,32,32]): the padded size must not be negative, but on axis 3, -8 < 0
*/
#elif MISTAKE == 15
// Inside a generic function, with an operand that carries conditions.
constexpr auto head(auto x) {
  return fs::linear(x, tensor<f32, 10, 512>{});
/*
ValueError: linear(f32[B,4,768], f32[10,512]): the input's last dim must equal the weight's, but 768 != 512
*/
}
auto y = head(fs::narrow<1, 0, 4>(hidden));
#elif MISTAKE == 16
auto y = "f32[B,,3]"_abs;
/*
ValueError: cannot read `f32[B,,3]` at offset 6: expected a dim
*/
#elif MISTAKE == 17
auto y = fs::linear(tensor<f32, B, 784>{}, tensor<f32, 784, 128>{});
/*
ValueError: linear(f32[B,784], f32[784,128]): the input's last dim must equal the weight's, but 784 != 128; as
[out, in], operand 1 takes 128 features and gives 784
*/
#elif MISTAKE == 18
auto y = fs::matmul(tensor<f32, T, 16>{}, tensor<f32, T, 16>{});
/*
ValueError: matmul(f32[T,16], f32[T,16]): the inner dims must be equal, but 16 and T are not known to be equal;
operand 1 looks transposed: transpose<-2, -1> of [T,16] would fit
*/
#endif
// clang-format on
