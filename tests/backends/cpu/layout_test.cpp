// The ops that move, pick and make elements, against PyTorch.

#include "agreement.hpp"
#include "foreshape/patterns.hpp"

namespace {

namespace fs = foreshape;
using namespace agreement;
using fs::f16, fs::f32, fs::f64, fs::c128, fs::i32, fs::i64, fs::u8, fs::get;

TEST_CASE("Reshaping, cutting and joining agree with PyTorch") {
  for_each_seed<f32>([]<class D>(trial t) {
    const auto x = t.uniform<D, E, T, 6>();
    const auto y = t.uniform<D, E, 2, 6>();
    const auto row = t.uniform<D, N>();
    const auto one = t.uniform<D>();

    t.equals("x.reshape(E * T, 3, 2)", fs::reshape<E * T, 3, 2>(x));
    t.equals("x.unflatten(-1, (2, 3)).flatten(1, 2)", fs::flatten<1, 2>(fs::unflatten<-1, 2, 3>(x)));
    t.equals("x.unsqueeze(1).squeeze(1)", fs::squeeze<1>(fs::unsqueeze<1>(x)));
    t.equals("x[:, -5:9:2]", fs::slice<1, -5, 9, 2>(x));
    t.equals("x[:, :, 7:]", fs::slice<2, 7>(x));
    t.equals("x.flip(2)[..., 1::2]", fs::slice<2, -2, -9, -2>(x));
    t.equals("row[3:-2]", fs::slice<0, 3, -2>(row));
    t.equals("x.narrow(2, -4, 3)", fs::narrow<2, -4, 3>(x));
    t.equals("x[:, -1]", fs::ops::select<1, -1>(x));
    t.equals("x[..., 4]", fs::ops::select<2, 4>(x));
    t.equals("torch.cat((x, y, x), 1)", fs::concat<1>(x, y, x));
    t.equals("torch.stack((x, -x), -1)", fs::stack<-1>(fs::make_tuple(x, -x)));
    t.equals("torch.stack((one, one))", fs::stack<0>(one, one));
    t.equals("x.split(4, 2)[1]", get<1>(fs::split<2, 4>(x)));
    t.equals("x.split((1, 2, 3), -1)[1]", get<1>(fs::split<-1, 1, 2, 3>(x)));
    t.equals("row.split(5)[-1]", fs::getitem(fs::split<0, 5>(row), -1));
    t.equals("x.chunk(3, -1)[2]", get<2>(fs::chunk<-1, 3>(x)));
    t.equals("x.unbind(1)[-1]", fs::getitem(fs::unbind<1>(x), -1));
  });
}

TEST_CASE("Reordering agrees with PyTorch for elements of every size") {
  for_each_seed<u8, f16, f32, f64, c128>([]<class D>(trial t) {
    const auto image = t.uniform<D, E, N, H, W>(0, 100);

    t.equals("image.permute(0, 2, 3, 1)", fs::permute<0, 2, 3, 1>(image));
    t.equals("image.transpose(1, -1)", fs::transpose<1, -1>(image));
  });
}

TEST_CASE("Repeating and padding agree with PyTorch") {
  for_each_seed<f32>([]<class D>(trial t) {
    const auto image = t.uniform<D, E, 4, H, W>();
    const auto z = t.uniform<D, B, T>();
    const auto row = t.uniform<D, N>();
    const auto one = t.uniform<D>();

    t.equals("image.permute(3, 0, 2, 1)", fs::permute<3, 0, 2, 1>(image));
    t.equals("image.flip(0, 3)", fs::flip<0, 3>(image));
    t.equals("one.flip(0).transpose(0, -1)", fs::transpose<0, -1>(fs::flip<0>(one)));
    t.equals("image.roll(-8, 2)", fs::roll<2, -8>(image));
    t.equals("z.unsqueeze(1).expand(2, -1, 3, -1)", fs::expand<2, -1, 3, -1>(fs::unsqueeze<1>(z)));
    t.equals("z.unsqueeze(2).expand(-1, -1, 3)", fs::expand<-1, -1, 3>(fs::unsqueeze<2>(z)));
    t.equals("z.repeat(2, 3, 5)", fs::repeat<2, 3, 5>(z));
    t.equals("z.repeat_interleave(3, 1)", fs::repeat_interleave<1, 3>(z));
    t.equals("image.repeat_interleave(2, 1)", fs::repeat_interleave<1, 2>(image));
    t.equals("torch.meshgrid(row, z.flatten(), indexing='ij')[0]", get<0>(fs::meshgrid(row, fs::flatten<>(z))));
    t.equals("F.pixel_shuffle(image, 2)", fs::pixel_shuffle<2>(image));
    t.equals("F.pixel_unshuffle(z.repeat(1, 2, 2), 2)", fs::pixel_unshuffle<2>(fs::repeat<1, 2, 2>(z)));
    t.equals("F.pad(image, (-2, 1, 2, -1, 1, 0), value=3)", fs::pad<-2, 1, 2, -1, 1, 0>(image, 3));
    t.equals("F.pad(image, (0, 0, 0, 0, 0, 0, 1, 1))", fs::pad<0, 0, 0, 0, 0, 0, 1, 1>(image));
    t.equals("F.pad(image, (4, 1, -1, 3), 'reflect')", fs::reflection_pad<4, 1, -1, 3>(image));
    t.equals("F.pad(image, (7, -2, 1, 2), 'replicate')", fs::replication_pad<7, -2, 1, 2>(image));
    t.equals("F.pad(image, (5, 2, 3, -1), 'circular')", fs::circular_pad<5, 2, 3, -1>(image));
    t.equals("image.tril(1)", fs::tril(image, 1));
    t.equals("image.tril(-99)", fs::tril(image, -99));
    t.equals("image.triu(-2)", fs::triu(image, -2));
  });
}

TEST_CASE("Making tensors agrees with PyTorch") {
  for_each_seed<f16>([]<class D>(trial t) {
    const auto like = t.uniform<D, E, B>();

    t.equals("like.new_zeros(B, 2)", fs::new_zeros<B, 2>(like));
    t.equals("like.new_ones(E)", fs::new_ones<E>(like));
    t.equals("like.new_full((), 2.1)", fs::new_full<>(like, 2.1));
    t.equals("torch.zeros_like(like)", fs::zeros_like(like));
    t.equals("torch.ones_like(like)", fs::ones_like(like));
    t.equals("torch.full_like(like, -inf)", fs::full_like(like, -inf));
    t.equals("torch.arange(E)", fs::new_arange<E>(like));
    t.equals("torch.arange(9, -B, -2)", fs::new_arange<9, 0 - B, -2>(like));
    t.equals("torch.zeros(B, 3)", fs::zeros(fs::make_tuple(fs::dim_c<B>, fs::int_c<3>), fs::type_c<f32>, like));
    t.equals("torch.zeros(4)", fs::zeros(4, fs::type_c<f32>, like));
  });
}

TEST_CASE("Lookups agree with PyTorch, and refuse an index that is out of range") {
  for_each_seed<f32>([]<class D>(trial t) {
    const auto x = t.uniform<D, B, T, 6>();
    const auto table = t.uniform<D, 6, N>();
    const auto added = t.uniform<D, B, T, E>();
    const auto one = t.uniform<D>();
    const auto ids = t.uniform<i64, B, T, 2>(0, 6);
    const auto some = t.uniform<i32, E>(0, 6);
    const auto zero = t.uniform<i64>(0, 1);
    const auto mask = t.uniform<bool, T, 1>(0, 2);

    t.equals("F.embedding(ids, table)", fs::embedding(ids, table));
    t.equals("x.index_select(2, some)", fs::index_select<2>(x, some));
    t.equals("one.index_select(0, zero)", fs::index_select<0>(one, zero));
    t.equals("x.gather(2, ids)", fs::gather<2>(x, ids));
    t.equals("one.gather(0, zero)", fs::gather<0>(one, zero));
    t.equals("x.scatter(2, ids, -x)", fs::scatter<2>(x, ids, -x));
    t.sums("x.index_add(2, some, added, alpha=3)", fs::index_add<2>(x, some, added, 3));
    t.equals("F.one_hot(ids, 7)", fs::one_hot<7>(ids));
    t.equals("x.masked_select(mask)", fs::masked_select(x, mask));
    t.equals("added.relu().nonzero()", fs::nonzero(fs::relu(added)));
    t.equals("one.nonzero()", fs::nonzero(one));

    t.refuses("F.embedding(ids + 6, table)", [&] { return fs::embedding(ids + 6, table); });
    t.refuses("F.embedding(ids - 6, table)", [&] { return fs::embedding(ids - 6, table); });
    t.refuses("x.gather(2, ids + 6)", [&] { return fs::gather<2>(x, ids + 6); });
    t.refuses("x.scatter(2, ids - 6, x)", [&] { return fs::scatter<2>(x, ids - 6, x); });
    t.refuses("one.index_add(0, zero + 1, one)", [&] { return fs::index_add<0>(one, zero + 1, one); });
    t.refuses("F.one_hot(ids + 7, 7)", [&] { return fs::one_hot<7>(ids + 7); });
  });
}

TEST_CASE("Subscripts and einops patterns agree with PyTorch") {
  for_each_seed<f32>([]<class D>(trial t) {
    const auto x = t.uniform<D, B, 4, T, 6>();
    const auto z = t.uniform<D, 3>();
    const auto m = t.uniform<bool, B, 4>(0, 2);
    const auto ids = t.uniform<i64, 3>(-4, 4);
    const auto rows = t.uniform<i32, E, 1>(-1, 1);

    using fs::ops::index, fs::index_put;
    t.equals("x[:, None, 1::2, -1]", index<":, None, 1::2, -1">(x));
    t.equals("x[:, ids, :, ids]", index<":, @, :, @">(x, ids, ids));
    t.equals("x[:, ids, rows]", index<":, @, @">(x, ids, rows));
    t.equals("x[m]", index<"@">(x, m));
    t.equals("put(x, (..., slice(1, None, 2)), z)", index_put<"..., 1::2">(x, z));
    t.equals("put(x, m, 5)", index_put<"@">(x, m, 5));
    t.equals("put(x, (..., [4, 0, 2]), z)", index_put<"..., [4, 0, 2]">(x, z));
    t.refuses("x[:, ids + 8, :, ids]", [&] { return index<":, @, :, @">(x, ids + 8, ids); });
    t.equals("x.transpose(1, 2).flatten(2)", fs::rearrange<"b h t d -> b t (h d)">(x));
    t.equals("x.reshape(B, 2, -1).amax(2).T", fs::einops::reduce<"b (h 2) t d -> h b", "max">(x));
    t.equals("m.repeat_interleave(3, 1)", fs::einops::repeat<"b h -> b (h 3)">(m));
  });
}

}  // namespace
