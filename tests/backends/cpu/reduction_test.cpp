// The ops that work along axes, against PyTorch.

#include "agreement.hpp"

namespace {

namespace fs = foreshape;
using namespace agreement;
using agreement::nan;
using fs::bf16, fs::f32, fs::i16, fs::i64, fs::get, fs::keepdim, fs::none_c, fs::str_c;

TEST_CASE("Reductions and scans agree with PyTorch") {
  for_each_seed<f32>([]<class D>(trial t) {
    const auto x = t.uniform<D, E, T, N>();
    const auto y = t.uniform<D, T, N>();
    const auto one = t.uniform<D>();

    t.sums("x.sum((0, 2))", fs::sum<0, 2>(x));
    t.sums("x.sum(1)", fs::sum<1>(x));
    t.sums("one.sum()", fs::sum<>(one));
    t.sums("x.prod(0)", fs::prod<0>(x));
    t.sums("x.mean(-1, True)", fs::mean<-1, keepdim>(x));
    t.sums("x.mean(0)", fs::mean<0>(x));
    t.sums("x.var(1)", fs::var<1>(x));
    t.sums("x.std(2, correction=0)", fs::stddev<2>(x, 0));
    t.sums("(x * 200).logsumexp(2)", fs::logsumexp<2>(x * 200));
    t.sums("torch.linalg.vector_norm(x, dim=(1, 2))", fs::vector_norm<1, 2>(x));
    t.sums("torch.linalg.vector_norm(x, 3, (1, 2))", fs::vector_norm<1, 2>(x, 3));
    t.sums("torch.linalg.vector_norm(y, -inf, 1)", fs::vector_norm<1>(y, -inf));
    t.sums("F.normalize(x, dim=2)", fs::normalize<2>(x));
    t.sums("F.cosine_similarity(x, y, -1)", fs::cosine_similarity<-1>(x, y), 16);
    t.equals("x.amax(1)", fs::amax<1>(x));
    t.equals("x.amin((1, 2))", fs::amin<1, 2>(x));
    t.equals("x.argmax(-1)", fs::argmax<-1>(x));
    t.equals("y.argmin()", fs::argmin<>(y));
    t.equals("(x > 0.5).any(1)", fs::reduce_any<1>(x > 0.5));
    t.equals("(x > -0.95).all(2)", fs::reduce_all<2>(x > -0.95));
    t.sums("x.softmax(1)", fs::softmax<1>(x));
    t.sums("one.softmax(0)", fs::softmax<0>(one));
    t.sums("x.log_softmax(-1)", fs::log_softmax<-1>(x));
    t.sums("x.cumsum(1)", fs::cumsum<1>(x));
    t.sums("x.cumprod(2)", fs::cumprod<2>(x));
    t.sums("F.glu(torch.cat((y, -y), 0), 0)", fs::glu<0>(fs::concat<0>(y, -y)));
  });
}

TEST_CASE("Reductions of other dtypes agree with PyTorch") {
  for_each_seed<bf16>([]<class D>(trial t) {
    const auto x = t.uniform<D, T, N>();
    const auto n = t.uniform<i16, T, N>(-30000, 30000);
    const auto p = t.uniform<bool, T, N>(0, 2);

    t.sums("x.mean(1)", fs::mean<1>(x), 1);
    t.sums("x.softmax(1)", fs::softmax<1>(x), 1);
    t.equals("n.sum(1)", fs::sum<1>(n));
    t.equals("n.prod(1)", fs::prod<1>(n));
    t.equals("n.argmax(0)", fs::argmax<0>(n));
    t.equals("p.cumsum(-1)", fs::cumsum<-1>(p));
  });
}

TEST_CASE("Infinities, NaN and denormals pass through reductions as in PyTorch") {
  for_one_seed<f32>([]<class D>(trial t) {
    const auto odd = t.listed<D, B, 5>({1,  nan, -2, inf, nan, -inf, -inf, -inf,  -inf, -inf, 0,     -75,  -inf,
                                        -1, -90, 3,  inf, 2,   -inf, inf,  1e-40, -0.0, 0,    3e-42, 1e-40});

    t.rounds("odd.sum(1)", fs::sum<1>(odd));
    t.rounds("odd.var(1)", fs::var<1>(odd));
    t.rounds("odd.logsumexp(1)", fs::logsumexp<1>(odd));
    t.rounds("odd.softmax(1)", fs::softmax<1>(odd));
    t.rounds("odd.softmax(0)", fs::softmax<0>(odd));
    t.rounds("odd.log_softmax(1)", fs::log_softmax<1>(odd));
    t.rounds("odd.cumsum(1)", fs::cumsum<1>(odd));
    t.equals("odd.amax(1)", fs::amax<1>(odd));
    t.equals("odd.amin(0)", fs::amin<0>(odd));
    t.equals("odd.argmax(1)", fs::argmax<1>(odd));
    t.equals("odd.argmin(0)", fs::argmin<0>(odd));
    t.equals("odd.argsort(stable=True)", fs::argsort<>(odd));
    t.equals("odd.argsort(descending=True, stable=True)", fs::argsort<>(odd, true));
  });
}

TEST_CASE("Sums of ten million elements do not drift") {
  for_one_seed<f32>([]<class D>(trial t) {
    const auto frame = t.uniform<D, 10000001>(0.699, 0.701);
    const auto phase_steps = t.uniform<D, 240000>(0.009166, 0.009166);

    t.rounds("frame.sum()", fs::sum<>(frame));
    t.rounds("frame.mean()", fs::mean<>(frame));
    t.rounds("frame.var()", fs::var<>(frame));
    t.rounds("frame.reshape(-1, 11).mean(0)", fs::mean<0>(fs::reshape<-1, 11>(frame)));
    t.rounds("frame @ frame", fs::matmul(frame, frame));
    t.rounds("frame.cumsum(0)[::1000000]", fs::slice<0, 0, 10000001, 1000000>(fs::cumsum<0>(frame)));
    t.rounds("phase_steps.cumsum(0)", fs::cumsum<0>(phase_steps));
  });
}

TEST_CASE("Sorting agrees with PyTorch") {
  for_each_seed<f32>([]<class D>(trial t) {
    const auto x = t.uniform<D, E, T, N>();
    const auto vocabulary = t.uniform<D, 300>();
    const auto one = t.uniform<D>();
    const auto ties = t.uniform<i16, N, T>(-3, 3);

    t.equals("x.sort(1)[0]", get<0>(fs::sort<1>(x)));
    t.equals("one.sort()[1]", get<1>(fs::sort<>(one)));
    t.equals("ties.sort(dim=0, descending=True, stable=True)[1]", get<1>(fs::sort<0>(ties, true)));
    t.equals("x.topk(5)[1]", get<1>(fs::topk<5>(x)));
    t.equals("vocabulary.topk(3, 0, False)[0]", get<0>(fs::topk<3, 0>(vocabulary, false)));
  });
}

TEST_CASE("Losses agree with PyTorch") {
  for_each_seed<f32>([]<class D>(trial t) {
    const auto x = t.uniform<D, T, 5>(-4, 4);
    const auto p = t.uniform<D, T, 5>(0.01, 0.99);
    const auto q = t.uniform<D, T, 5>(0, 1);
    const auto w = t.uniform<D, 5>(0.5, 2);
    const auto labels = t.uniform<i64, T>(0, 5);

    t.sums("F.cross_entropy(x, labels, w, label_smoothing=0.1)", fs::cross_entropy(x, labels, w, none_c, none_c, 0.1));
    t.sums("F.nll_loss(x, labels, reduction='none', ignore_index=1)",
           fs::nll_loss(x, labels, none_c, str_c<"none">, 1));
    t.sums("F.mse_loss(x, p)", fs::mse_loss(x, p));
    t.sums("F.l1_loss(x, p, reduction='sum')", fs::l1_loss(x, p, str_c<"sum">));
    t.sums("F.smooth_l1_loss(x, p, beta=2)", fs::smooth_l1_loss(x, p, none_c, 2));
    t.sums("F.huber_loss(x, p, delta=2)", fs::huber_loss(x, p, none_c, 2));
    t.sums("F.kl_div(x, p, reduction='none')", fs::kl_div(x, p, str_c<"none">));
    t.sums("F.binary_cross_entropy(p, q)", fs::binary_cross_entropy(p, q));
    t.sums("F.binary_cross_entropy_with_logits(x, q, pos_weight=w)",
           fs::binary_cross_entropy_with_logits(x, q, none_c, w));
    t.refuses("F.nll_loss(x, labels + 5, reduction='none', ignore_index=1)",
              [&] { return fs::nll_loss(x, labels + 5, none_c, str_c<"none">, 1); });
  });
}

}  // namespace
