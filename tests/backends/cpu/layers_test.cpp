// The layers of networks, against PyTorch.

#include "agreement.hpp"

namespace {

namespace fs = foreshape;
using namespace agreement;
using fs::bf16, fs::f32, fs::f64, fs::c64, fs::i32, fs::i64, fs::u8, fs::get, fs::none_c, fs::str_c, fs::window;

TEST_CASE("Products agree with PyTorch") {
  for_each_seed<f32>([]<class D>(trial t) {
    const auto x = t.uniform<D, E, W, N>();
    const auto w = t.uniform<D, H, N>();
    const auto c = t.uniform<D, H>();
    const auto g = t.uniform<D, N>();
    const auto r = t.uniform<D, B, 1, N, T>();
    const auto inner = t.uniform<D, B, T, E>();

    t.sums("x @ r", fs::matmul(x, r));
    t.sums("x @ g", fs::matmul(x, g));
    t.sums("g @ r", fs::matmul(g, r));
    t.sums("inner.bmm(inner.mT)", fs::bmm(inner, fs::transpose<1, 2>(inner)));
    t.equals("c.outer(g)", fs::outer(c, g));
    t.sums("F.linear(x, w, c)", fs::linear(x, w, c));
    t.sums("F.linear(g, w)", fs::linear(g, w));
    t.sums("F.linear(x, g)", fs::linear(x, g));
    t.sums("torch.einsum('ewn,hn->he', x, w)", fs::einsum<"ewn,hn->he">(x, w));
  });
  for_each_seed<bf16, f64, c64>([]<class D>(trial t) {
    const auto x = t.uniform<D, T, N>();
    const auto w = t.uniform<D, W, N>();

    t.sums("F.linear(x, w)", fs::linear(x, w));
  });
  for_each_seed<i32>([]<class D>(trial t) {
    const auto x = t.uniform<D, T, N>(-1e5, 1e5);
    const auto w = t.uniform<D, N, W>(-1e5, 1e5);

    t.equals("x @ w", fs::matmul(x, w));
  });
}

TEST_CASE("Norms agree with PyTorch") {
  for_each_seed<f32>([]<class D>(trial t) {
    const auto x = t.uniform<D, B, 4, T, N>(2, 4);
    const auto rows = t.uniform<D, E, N>();
    const auto g = t.uniform<D, N>();
    const auto s = t.uniform<D, 4>();

    t.sums("F.layer_norm(rows, (N,), g, -g, 0.1)", fs::layer_norm<N>(rows, g, -g, 0.1));
    t.sums("F.layer_norm(x, (T, N))", fs::layer_norm<T, N>(x));
    t.sums("F.rms_norm(rows, (N,), g)", fs::rms_norm<>(rows, g));
    t.sums("F.group_norm(x, 2, s, -s)", fs::group_norm<2>(x, s, -s));
    t.sums("F.instance_norm(x)", fs::instance_norm(x));
    t.sums("F.batch_norm(x, s, s + 2, -s, s)", fs::batch_norm(x, s, s + 2, -s, s));
    t.sums("F.batch_norm(x, None, None, training=True)", fs::batch_norm(x));
  });
  for_one_seed<f32>([]<class D>(trial t) {
    const auto nearly_flat = t.uniform<D, 1, 4, 262144>(0.699, 0.701);

    t.sums("F.group_norm(nearly_flat, 1, eps=1e-6)", fs::group_norm<1>(nearly_flat, none_c, none_c, 1e-6));
  });
}

TEST_CASE("Attention agrees with PyTorch") {
  for_each_seed<f32>([]<class D>(trial t) {
    const auto q = t.uniform<D, B, 4, T, 6>();
    const auto k = t.uniform<D, B, 2, N, 6>();
    const auto v = t.uniform<D, B, 2, N, W>();
    const auto m = t.uniform<D, T, N>();
    const auto angles = t.uniform<D, 9, 2>();
    const auto positions = t.uniform<i64, B, T>(0, 9);

    constexpr auto attend = fs::scaled_dot_product_attention;
    t.sums("attend(q, k, v, enable_gqa=True)", attend(q, k, v));
    t.sums("attend(q, k, v, m > 0.9, enable_gqa=True)", attend(q, k, v, m > 0.9));
    t.sums("attend(q, k, v, m, scale=2, enable_gqa=True)", attend(q, k, v, m, 0, false, 2));
    t.sums("attend(k, k, v, is_causal=True)", attend(k, k, v, none_c, 0, true));
    t.sums("rotate(q, angles, -angles, positions)", fs::rotary_embedding(q, angles, -angles, positions));
    t.sums("rotate(q, angles, -angles, positions, True)", fs::rotary_embedding(q, angles, -angles, positions, true));
  });
}

TEST_CASE("Recurrent layers agree with PyTorch") {
  for_each_seed<f32>([]<class D>(trial t) {
    const auto x = t.uniform<D, T, B, 5>();
    const auto h = t.uniform<D, 1, B, 5>();
    const auto w3 = t.uniform<D, 15, 5>();
    const auto b3 = t.uniform<D, 15>();
    const auto w = t.uniform<D, 20, 5>();
    const auto v = t.uniform<D, 20, 10>();
    const auto s = t.uniform<D, 4, T, 5>();

    const auto gated = fs::gru<5, 5>(x, h, w3, -w3, b3, -b3);  // recur('gru', x, h, [w3, -w3, b3, -b3])
    t.sums("gated[0]", get<0>(gated));
    t.sums("gated[1]", get<1>(gated));

    constexpr fs::recurrence deep{.layers = 2, .bidirectional = true, .batch_first = true};
    const auto long_short = fs::lstm<5, 5, deep>(x, s, -s, w, -w, -w, w, v, w, -v, w);
    t.sums("recur('lstm', x, (s, -s), [w, -w, -w, w, v, w, -v, w], 2, True, True)[0]", get<0>(long_short));
    t.sums("recur('lstm', x, (s, -s), [w, -w, -w, w, v, w, -v, w], 2, True, True)[1]", get<1>(long_short));
    t.sums("recur('lstm', x, (s, -s), [w, -w, -w, w, v, w, -v, w], 2, True, True)[2]", get<2>(long_short));
  });
}

TEST_CASE("Convolutions and pools agree with PyTorch") {
  for_each_seed<f32>([]<class D>(trial t) {
    const auto x = t.uniform<D, E, 4, H, W>();
    const auto w = t.uniform<D, 4, 2, 3, 2>();
    const auto b = t.uniform<D, 4>();
    const auto dense = t.uniform<D, N, 4, 3, 3>();
    const auto points = t.uniform<D, N, 4, 1, 1>();
    const auto depthwise = t.uniform<D, 4, 1, 5, 5>();
    const auto line = t.uniform<D, 2, N>();
    const auto taps = t.uniform<D, 4, 2, 4>();
    const auto volume = t.uniform<D, 1, 2, 3, H, W>();
    const auto cube = t.uniform<D, 3, 2, 2, 2, 2>();

    constexpr window strided{.stride = {2, 1}, .padding = {1, 2}, .dilation = {1, 2}, .groups = 2};
    constexpr window upwards{.stride = 2, .padding = 1, .groups = 2, .output_padding = {1, 0}};
    constexpr window overhanging{.kernel = {3, 2}, .stride = 2, .padding = 1, .ceil_mode = true};
    t.sums("F.conv2d(x, w, b, (2, 1), (1, 2), (1, 2), 2)", fs::conv<strided>(x, w, b));
    t.sums("F.conv2d(x, dense, padding=1)", fs::conv<window{.padding = 1}>(x, dense));
    t.sums("F.conv2d(x, points)", fs::conv<>(x, points));
    t.sums("F.conv2d(x, depthwise, b, 2, 2, 1, 4)",
           fs::conv<window{.stride = 2, .padding = 2, .groups = 4}>(x, depthwise, b));
    t.sums("F.conv1d(line, taps, padding='same')", fs::conv<window{.padding = "same"}>(line, taps));
    t.sums("F.conv3d(volume, cube)", fs::conv<>(volume, cube));
    t.sums("F.conv_transpose2d(x, w)", fs::conv_transpose<>(x, w));
    t.sums("F.conv_transpose2d(x, w, b, 2, 1, (1, 0), 2)", fs::conv_transpose<upwards>(x, w, b));
    t.equals("F.max_pool2d(x.masked_fill(x > 0.9, nan), 2)",
             fs::max_pool<window{.kernel = 2}>(fs::masked_fill(x, x > 0.9, agreement::nan)));
    t.equals("F.max_pool2d(x, (3, 2), 2, 1, ceil_mode=True)", fs::max_pool<overhanging>(x));
    t.sums("F.avg_pool2d(x, (3, 2), 2, 1, True)", fs::avg_pool<overhanging>(x));
    t.sums("F.avg_pool2d(x, (3, 2), 2, 1, True, False)", fs::avg_pool<overhanging>(x, false));
    t.sums("F.avg_pool2d(x, (3, 2), 2, 1, True, True, 5)", fs::avg_pool<overhanging>(x, true, 5));
    t.sums("F.adaptive_avg_pool2d(x, (1, 3))", fs::adaptive_avg_pool<1, 3>(x));
    t.equals("F.adaptive_max_pool2d(x, (4, 7))", fs::adaptive_max_pool<4, 7>(x));

    constexpr window blocks{.kernel = {3, 2}, .stride = {1, 2}, .padding = {1, 2}, .dilation = {2, 1}};
    const auto columns = fs::unfold<blocks>(x);  // F.unfold(x, (3, 2), (2, 1), (1, 2), (1, 2))
    t.equals("columns", columns);
    t.sums("F.fold(columns, (H, W), (3, 2), (2, 1), (1, 2), (1, 2))", fs::fold<blocks, H, W>(columns));
  });
}

TEST_CASE("Resampling agrees with PyTorch") {
  for_each_seed<f32>([]<class D>(trial t) {
    const auto x = t.uniform<D, E, 2, H, W>();
    const auto line = t.uniform<D, 1, 2, N>();
    const auto volume = t.uniform<D, 1, 1, 3, H, W>();
    const auto bytes = t.uniform<u8, 1, 3, H, W>(0, 256);

    constexpr auto resized = fs::interpolate<4, 13>;
    t.equals("F.interpolate(x, (4, 13))", resized(x));
    t.equals("F.interpolate(x, (4, 13), mode='nearest-exact')", resized(x, str_c<"nearest-exact">));
    t.equals("F.interpolate(x, (6, 123))", fs::interpolate<6, 123>(x));
    t.equals("F.interpolate(x, (6, 123), mode='nearest-exact')", fs::interpolate<6, 123>(x, str_c<"nearest-exact">));
    t.equals("F.interpolate(x, scale_factor=2.1)", fs::interpolate_by<2.1>(x));
    t.equals("F.interpolate(volume, scale_factor=(2, 0.7, 1.3))", fs::interpolate_by<2, 0.7, 1.3>(volume));
    t.sums("F.interpolate(x, (4, 13), mode='area')", resized(x, str_c<"area">));
    t.sums("F.interpolate(line, scale_factor=1.7, mode='linear')", fs::interpolate_by<1.7>(line, str_c<"linear">));
    t.sums("F.interpolate(volume, (4, 3, 9), mode='trilinear')", fs::interpolate<4, 3, 9>(volume, str_c<"trilinear">));

    const auto bilinear = [&](const auto& image, bool aligns, bool smooths) {
      return resized(image, str_c<"bilinear">, aligns, smooths);
    };
    const auto bicubic = [&](const auto& image, bool aligns, bool smooths) {
      return resized(image, str_c<"bicubic">, aligns, smooths);
    };
    t.sums("F.interpolate(x, (4, 13), None, 'bilinear', False)", bilinear(x, false, false));
    t.sums("F.interpolate(x, (4, 13), None, 'bilinear', True)", bilinear(x, true, false));
    t.sums("F.interpolate(x, (4, 13), None, 'bilinear', False, None, True)", bilinear(x, false, true));
    t.sums("F.interpolate(x, (4, 13), None, 'bicubic', False)", bicubic(x, false, false));
    t.sums("F.interpolate(x, (4, 13), None, 'bicubic', True, None, True)", bicubic(x, true, true));
    t.equals("F.interpolate(bytes, (4, 13), None, 'bilinear', False)", bilinear(bytes, false, false));
    t.equals("F.interpolate(bytes, (4, 13), None, 'bicubic', True)", bicubic(bytes, true, false));
    t.equals("F.interpolate(bytes, (4, 13), None, 'bicubic', False, None, True)", bicubic(bytes, false, true));
  });
}

TEST_CASE("Sampling on a grid agrees with PyTorch") {
  for_each_seed<f32>([]<class D>(trial t) {
    const auto x = t.uniform<D, B, 2, H, W>();
    const auto grid = t.uniform<D, B, T, 9, 2>(-1.6, 1.6);
    const auto volume = t.uniform<D, 1, 2, 3, H, W>();
    const auto lattice = t.uniform<D, 1, 2, T, 5, 3>(-4, 4);

    constexpr auto sample = fs::grid_sample;
    t.sums("F.grid_sample(x, grid, align_corners=False)", sample(x, grid));
    t.equals("F.grid_sample(x, grid, 'nearest', 'border', True)",
             sample(x, grid, str_c<"nearest">, str_c<"border">, true));
    t.sums("F.grid_sample(x, grid, 'bicubic', 'zeros', True)", sample(x, grid, str_c<"bicubic">, str_c<"zeros">, true));
    t.sums("F.grid_sample(x, grid, 'bicubic', 'reflection', False)",
           sample(x, grid, str_c<"bicubic">, str_c<"reflection">));
    t.sums("F.grid_sample(volume, lattice, 'bilinear', 'reflection', True)",
           sample(volume, lattice, none_c, str_c<"reflection">, true));
  });
}

TEST_CASE("stft and nms agree with their definitions") {
  for_each_seed<f32>([]<class D>(trial t) {
    const auto sound = t.uniform<D, B, 4 * N>();
    const auto taper = t.uniform<D, 17>();
    const auto wave = t.uniform<c64, N>();
    const auto corners = t.uniform<D, E * 20, 2>(0, 3);
    const auto extents = t.uniform<D, E * 20, 2>(1, 3);
    const auto scores = t.uniform<D, E * 20>();

    constexpr fs::framing whole{.center = false, .onesided = false, .return_complex = false};
    t.sums("sound.stft(60, 16, 17, taper, normalized=True, return_complex=True)", fs::stft<60, 16>(sound, taper, true));
    t.sums("torch.view_as_real(wave.stft(13, 3, center=False))", fs::stft<13, 3, whole>(wave));
    const auto boxes = fs::concat<1>(corners, corners + extents);  // torch.cat((corners, corners + extents), 1)
    t.equals("nms(boxes, scores, 0.3)", fs::nms(boxes, scores, 0.3));
  });
}

}  // namespace
