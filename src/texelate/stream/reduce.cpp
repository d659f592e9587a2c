// Cuts the input into tiles. Every reduction sees its input as outer x length x inner and folds the middle axis, and
// a tile is always a run of consecutive elements, so one loop serves every shape and axis.
#include <texelate/stream/reduce.hpp>

#include <texelate/stream/detail/elements.hpp>
#include <texelate/stream/detail/overlap.hpp>
#include <texelate/stream/detail/partial.hpp>
#include <texelate/stream/tiles.hpp>

#include <array>
#include <cmath>

namespace tx::stream {
namespace {

using detail::Elements;

// A tile of 16 MiB keeps the GPU busy far longer than its passes take to start.
constexpr std::int64_t most_tile_bytes = 16 << 20;

/// A tile's size, and where it starts along the reduced and the inner axis.
struct Block {
    std::int64_t outer = 1, length = 1, inner = 1;
    std::int64_t start = 0, inner_start = 0;
    /// Whether it holds the whole reduced axis, and whether it holds the last of it.
    bool whole = false, last = false;

    std::int64_t size() const { return outer * length * inner; }
};

struct BlockData {
    Block block;
    detail::Chunk chunks[2];
};

/// A reduction whose floating-point arithmetic is in Real.
template <class Real> class Job {
public:
    Job(const Context& gpu, Reduction reduction, std::span<Elements> inputs, const Options& options)
        : gpu_(gpu), inputs_(inputs), reducer_{reduction, options, !options.as_float} {
        reducer_.options.dtype = dtype_of<Real>;
        if (std::isnan(options.ord)) throw ArgumentError("norm: the order cannot be NaN");
        if (reduction == Reduction::norm && options.ord == 0) reducer_.reduction = Reduction::count_nonzero;
        for (const Elements& input : inputs_) reducer_.integral &= input.integral;
        for (Elements& input : inputs_) input.integral = reducer_.integral;
        result_.integral = reducer_.gives_integers();
        result_.dtype = result_.integral ? DType::int64 : dtype_of<Real>;
        view(to_text(reduction));
        // Beside two tiles, there must be room for padding and for the stages of several reductions.
        const std::int64_t item = sizeof(Real), room = memory_budget(gpu) / item;
        elements_ = std::clamp<std::int64_t>(room / 8 / std::ssize(inputs_), 1, most_tile_bytes / item);
        outputs_ = std::clamp<std::int64_t>(room / 256, 1, std::min<std::int64_t>(elements_, 1 << 20));
        // Whole rows of a table need no copying.
        const std::vector<std::int64_t>& lengths = inputs_[0].lengths;
        if (lengths.size() == 2 && lengths[1] > 0 && lengths[1] <= elements_) elements_ -= elements_ % lengths[1];
    }

    Result run() {
        if (length_ == 0 || inner_ == 0) {
            detail::Chunk other;
            inputs_.back().read(1, other);
            if (other.count > 0) mismatch();
            const std::int64_t count = Shape(kept_).size();
            if (count > io::host_memory_bytes() / 64) throw LimitError("the result does not fit in memory");
            for (std::int64_t i = 0; i < count; ++i) reducer_.finish(reducer_.empty(), result_);
        } else {
            detail::overlap<BlockData>([&](BlockData& data) { return read(data); },
                                       [&](const BlockData& data) { launch(data); });
            collect();
            if (length_ == Elements::unknown) {
                states_.resize(inner_, result_.tiles > 0 ? detail::State{} : reducer_.empty());
                finish_states();
            }
        }
        if (!kept_.empty() && kept_[0] == Elements::unknown)
            kept_[0] = std::ssize(result_.floats) + std::ssize(result_.doubles) + std::ssize(result_.integers);
        result_.shape = kept_;
        if (inputs_[0].header().named) result_.names = inputs_[0].header().names;
        for (const Elements& input : inputs_)
            std::ranges::copy(input.header().notes, std::back_inserter(result_.notes));
        return std::move(result_);
    }

private:
    void view(const std::string& operation) {
        if (!reducer_.options.axis) return;
        kept_ = inputs_[0].lengths;
        if (inputs_.size() > 1) {
            std::vector<std::int64_t> other = inputs_[1].lengths;
            if (!kept_.empty() && !other.empty() && std::min(kept_[0], other[0]) == Elements::unknown)
                other[0] = kept_[0];
            if (other != kept_) mismatch();
        }
        const int axis = resolve_axis(operation, *reducer_.options.axis, static_cast<int>(kept_.size()));
        length_ = kept_[axis];
        for (std::size_t i = axis + 1; i < kept_.size(); ++i) inner_ *= kept_[i];
        kept_.erase(kept_.begin() + axis);
    }

    [[noreturn]] void mismatch() const {
        throw ShapeError(concat("dot: ", inputs_[0].name, " and ", inputs_[1].name,
                                reducer_.options.axis ? " differ in shape" : " differ in their number of elements"));
    }

    /// Runs on the reading thread.
    bool read(BlockData& data) {
        Block& block = data.block = {.start = start_, .inner_start = inner_start_};
        const bool known = length_ != Elements::unknown;
        block.inner = std::min(outputs_, inner_ - inner_start_);
        if (block.inner == inner_) block.length = std::min(elements_ / inner_, known ? length_ - start_ : INT64_MAX);
        block.whole = block.length == length_ && block.inner == inner_;
        if (block.whole) block.outer = std::min(elements_ / length_, outputs_) / inner_;

        for (std::size_t i = 0; i < inputs_.size(); ++i) inputs_[i].read(block.size(), data.chunks[i]);
        const std::int64_t count = data.chunks[0].count;
        if (inputs_.size() > 1 && data.chunks[1].count != count) mismatch();
        if (count == 0) return false;
        if (block.whole) {
            block.outer = count / (length_ * inner_);
            return true;
        }
        block.length = count / block.inner;
        if ((inner_start_ += block.inner) < inner_) return true;
        inner_start_ = 0;
        block.last = (start_ += block.length) == length_;
        if (block.last) start_ = 0;
        return true;
    }

    void launch(const BlockData& data) {
        const Block& block = data.block;
        const Shape shape{block.outer, block.length, block.inner};
        std::vector<AnyArray> operands;
        for (const detail::Chunk& chunk : std::span(data.chunks, inputs_.size())) {
            dynamic::expect_size("tile", shape, chunk.count);
            const AnyArray x = dynamic::upload(gpu_, chunk.dtype, chunk.data, shape);
            operands.push_back(reducer_.integral ? x : dynamic::astype(x, dtype_of<Real>));
        }
        // Waiting for the tile before only now lets this upload overlap its passes.
        collect();
        pending_.emplace(reducer_, std::move(operands));
        pending_block_ = block;
        ++result_.tiles;
    }

    void collect() {
        if (!pending_) return;
        pending_->fetch();
        const Block& block = pending_block_;
        if (!block.whole) states_.resize(inner_);
        for (std::int64_t i = 0; i < block.outer * block.inner; ++i) {
            detail::State state = pending_->state(i);
            state.position += block.start;
            block.whole ? reducer_.finish(state, result_) : reducer_.merge(states_[block.inner_start + i], state);
        }
        if (block.last) finish_states();
        pending_.reset();
    }

    void finish_states() {
        for (const detail::State& state : states_) reducer_.finish(state, result_);
        states_.clear();
    }

    const Context& gpu_;
    std::span<Elements> inputs_;
    detail::Reducer reducer_;
    std::vector<std::int64_t> kept_; // The lengths of the result.
    std::int64_t length_ = Elements::unknown, inner_ = 1;
    std::int64_t elements_ = 0, outputs_ = 0; // The most in one tile.

    std::int64_t start_ = 0, inner_start_ = 0; // The reading thread's place.

    std::optional<detail::Partial<Real>> pending_;
    Block pending_block_;
    std::vector<detail::State> states_;
    Result result_;
};

Result run_job(const Context& gpu, Reduction reduction, std::span<Elements> inputs, const Options& options) {
    if (options.dtype != DType::float32 && options.dtype != DType::float64)
        throw ArgumentError(concat(reduction, ": the arithmetic is in float32 or float64, not in ", options.dtype));
    const auto has_doubles = [](const Elements& input) { return input.header().dtype == DType::float64; };
    if (options.dtype == DType::float32 && std::ranges::none_of(inputs, has_doubles))
        return Job<float>(gpu, reduction, inputs, options).run();
    gpu.upload_as<double>(std::array{0.0}, {1}); // A driver without doubles is refused now, whatever the data.
    return Job<double>(gpu, reduction, inputs, options).run();
}

void expect_inputs(Reduction reduction, std::size_t count) {
    if (count != (reduction == Reduction::dot ? 2 : 1))
        throw ArgumentError(
            concat(to_text(reduction), reduction == Reduction::dot ? " takes two inputs" : " takes one input"));
}

} // namespace

std::string to_text(Reduction reduction) {
    constexpr const char* names[] = {"sum", "prod",   "mean",   "var",  "std", "min",
                                     "max", "argmin", "argmax", "norm", "dot", "count_nonzero"};
    return names[static_cast<int>(reduction)];
}

Result reduce(const Context& gpu, Reduction reduction, io::TileSource& source, const Options& options) {
    expect_inputs(reduction, 1);
    Elements inputs[] = {{source, "the source"}};
    return run_job(gpu, reduction, inputs, options);
}

Result dot(const Context& gpu, io::TileSource& a, io::TileSource& b, const Options& options) {
    if (&a == &b) throw ArgumentError("dot: one source cannot be read as both operands; open it twice");
    Elements inputs[] = {{a, "the first source"}, {b, "the second"}};
    return run_job(gpu, Reduction::dot, inputs, options);
}

Result reduce_files(const Context& gpu, Reduction reduction, const std::vector<std::string>& paths,
                    const Options& options, const io::ReadOptions& read) {
    expect_inputs(reduction, paths.size());
    if (paths == std::vector<std::string>{"-", "-"}) throw ArgumentError("dot: only one input can be standard input");
    io::ReadOptions numbers_only = read;
    numbers_only.other_text = false;
    if (options.dtype == DType::float64) numbers_only.dtype = DType::float64;
    std::vector<Elements> inputs;
    inputs.reserve(paths.size());
    for (const std::string& path : paths) inputs.emplace_back(path, numbers_only);
    return run_job(gpu, reduction, inputs, options);
}

} // namespace tx::stream
