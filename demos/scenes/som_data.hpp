// What the SOM demo trains on.
#pragma once

#include <texelate/array/array.hpp>

namespace demo {

/// Samples, and a way to see them in three dimensions.
struct SomData {
    /// (N, D), centred; NaN is a missing value.
    tx::Array<float> samples{};
    /// (3, D). A vector's dot products with these rows are its position, mostly within -1 to 1.
    tx::Array<float> axes{};
    /// For digits, the 64 means that were taken away; otherwise it has no value.
    tx::Array<float> ink{};
    /// Says what the data is.
    std::string description{};
};

/// The bundled data sets, in the order of their numbers.
inline const std::vector<std::string> som_data_names{"saddle", "sphere", "colours", "digits"};

/// A bundled data set.
SomData bundled_som_data(const tx::Context& gpu, int number);
/// The number columns of a file, as z-scores. A long file is thinned to 20,000 rows, so that frames stay short.
SomData read_som_data(const tx::Context& gpu, const std::string& path);

} // namespace demo
