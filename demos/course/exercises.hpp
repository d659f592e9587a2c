// The course's C++ exercises. Write yours in exercises/exercises.cpp; solutions/solutions.cpp has worked answers.
#pragma once

#include <texelate/array/array.hpp>

#include <functional>

namespace exercise {

using Floats = tx::Array<float>;
using Ints = tx::Array<std::int32_t>;

/// The folder under demos/course that holds the matching GLSL files.
extern const char* const folder;

/// 2b. The mean of each element and its two neighbours, coming round at the ends, in one pass.
Floats smooth(const Floats& x);

/// 4b. The variance, without tx::var, right even when the values lie far from zero.
float variance(const Floats& x);

/// 5a. The array in which result[destination[i]] is values[i]. No two destinations are the same.
Floats scatter(const Floats& values, const Ints& destination);

/// 5b. How many labels equal 0, how many equal 1, and so on below `bins`.
Ints count_labels(const Ints& labels, int bins);

/// 6a. Element i is the greatest of x[0] to x[i]. Use no scan from the library, and at most log2(n) + 1 passes.
Floats running_maximum(const Floats& x);

/// 6b. The positive elements in their order, from a scan and a search, without tx::copy_if.
Floats keep_positive(const Floats& x);

/// 7a. The mean distance from a sample (N, D) to its nearest node (K, D), without tx::nearest.
float quantization_error(const Floats& samples, const Floats& nodes);

/// 7b. One step of k-means: each node moves to the mean of its samples, and one with no samples stays.
Floats k_means_step(const Floats& samples, const Floats& nodes);

/// 8a. Lesson 8's matrix times u, for a square u, with no matrix stored.
Floats five_point(const Floats& u);

/// 8b. The x that the given number of conjugate-gradient iterations reach from zero, for apply(x) = b.
Floats conjugate_gradients(const std::function<Floats(const Floats&)>& apply, const Floats& b, int iterations);

} // namespace exercise
