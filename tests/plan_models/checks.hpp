#pragma once

#include "plan/agreement.hpp"

namespace fs = foreshape;
using fs::as_state, fs::as_weights, fs::compile, fs::f32, fs::i64, fs::tensor;
using support::check_agreement;
