// The part of a reduction that one tile contributes: how the GPU finds it, and how parts are merged.
#pragma once

#include <texelate/array/array.hpp>
#include <texelate/stream/detail/elements.hpp>
#include <texelate/stream/reduce.hpp>

namespace tx::stream::detail {

__extension__ using Int128 = __int128;

/// A tile on the GPU, shaped outer x length x inner and reduced along the middle axis.
struct Operand {
    Operand(const Context& gpu, const Chunk& chunk, bool integral, const Shape& shape);

    Array<float> floats;
    Array<std::int32_t> low;
    /// It has no value when the low words are the whole integers.
    Array<std::int32_t> high;
};

/// What is known of one element of the result.
struct State {
    /// The elements that went into it.
    std::int64_t count = 0;
    std::int64_t position = 0;
    Int128 exact = 0;
    /// A float result; for a mean the sum, and for a variance the sum of squared deviations from `mean`.
    long double value = 0;
    long double mean = 0;
    /// A float product is `value` times 2 to this power.
    std::int64_t power = 0;
    /// An integer product has left 64 bits; a later zero can still save it.
    bool overflowed = false;
};

/// A tile's results, which stay on the GPU until fetch().
class Partial {
public:
    /// Starts the passes and does not wait for them. `start` is where the tile begins along the axis.
    Partial(Reduction reduction, const Options& options, const std::vector<Operand>& operands, std::int64_t start);

    /// Waits for them. If a float result has left float32's range, the tile is reduced again at another scale, since
    /// the tiles together may be within it.
    void fetch();
    /// One of the outer x inner results.
    State state(std::int64_t i) const;

private:
    template <class Source, class T> struct Field {
        std::optional<Source> source{};
        std::vector<T> values{};
    };

    void bring_to_host();
    bool out_of_range(std::size_t i) const;
    void rescale();
    void reduce_floats(const Array<float>& x, const Options& options);
    void reduce_integers(const Operand& x, const Options& options);
    void dot_integers(const Operand& a, const Operand& b);
    void add_term(const Int64Array& term, int shift);
    void sum_exactly(const Operand& x);

    Reduction reduction_;
    Options options_;
    std::vector<Operand> operands_;
    bool integral_;
    std::int64_t start_;
    std::int64_t length_;
    Field<Array<float>, float> value_, pivot_, residue_;
    Field<Int64Array, std::int64_t> count_, position_;
    // The exact result is the sum of these, each shifted left by so many bits.
    std::vector<std::pair<Field<Int64Array, std::int64_t>, int>> terms_;
    /// The same reduction of the tile, scaled by powers of 2 that lower each result by its entry in `powers_`.
    std::unique_ptr<Partial> rescaled_;
    std::vector<std::int32_t> powers_;
};

/// Merges states and turns them into results.
struct Merger {
    Reduction reduction;
    Options options;
    /// Whether the input is integers.
    bool integral;

    /// Whether the result is.
    bool gives_integers() const;
    /// `later` comes from further along the axis.
    void merge(State& state, const State& later) const;
    /// The state of no elements at all; throws where that has no meaning.
    State empty() const;
    void finish(const State& state, Result& result) const;
};

} // namespace tx::stream::detail
