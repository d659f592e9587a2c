// The floating type that a reader rounds to: what it can hold, and what to say of a number that it cannot.
#pragma once

#include <texelate/core/error.hpp>
#include <texelate/core/text.hpp>
#include <texelate/io/read.hpp>

#include <cmath>
#include <limits>

namespace tx::io::detail {

class Precision {
public:
    explicit Precision(const ReadOptions& options)
        : doubles_(options.dtype == DType::float64), offers_doubles_(options.dtype == DType::float32) {
        if (options.dtype && !doubles_ && !offers_doubles_)
            throw ArgumentError(concat("numbers are read as float32 or float64, not as ", *options.dtype));
    }

    bool doubles() const { return doubles_; }
    DType dtype() const { return doubles_ ? DType::float64 : DType::float32; }

    /// The magnitude that a value has once it is rounded.
    double size_of(double value) const { return std::abs(doubles_ ? value : static_cast<float>(value)); }
    double least_normal() const {
        return doubles_ ? std::numeric_limits<double>::min() : std::numeric_limits<float>::min();
    }
    /// Every whole number below this is held exactly.
    double whole_limit() const { return doubles_ ? 0x1p53 : 0x1p24; }

    // Parts of messages.
    std::string too_large() const {
        return concat("too large for ", dtype(), ", which ends at ", doubles_ ? "1.8e308" : "3.4e38");
    }
    std::string too_small() const {
        return concat("too small for ", dtype(), "; values below ",
                      doubles_ ? "2.2e-308 may count as 0" : "1.2e-38 count as 0");
    }
    std::string rounded() const {
        return concat("rounded to ", dtype(), ", which keeps about ", doubles_ ? 16 : 7, " digits");
    }
    /// Names float64 as a remedy, if it is one and the user can choose it.
    const char* advice(bool helps = true) const { return offers_doubles_ && helps ? "; give --dtype float64" : ""; }
    /// The same, before another remedy.
    const char* advice_or(bool helps = true) const {
        return offers_doubles_ && helps ? "; give --dtype float64, or " : "; ";
    }

private:
    bool doubles_;
    bool offers_doubles_;
};

} // namespace tx::io::detail
