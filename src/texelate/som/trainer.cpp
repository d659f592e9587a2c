#include <texelate/som/trainer.hpp>

#include <texelate/core/text.hpp>
#include <texelate/ops/reduce/reductions.hpp>
#include <texelate/som/detail/setup.hpp>

namespace tx::som {
namespace {

/// A net that is ready for the feed's samples. It has nodes if a start is given.
detail::Net net_for(const Context& gpu, detail::Feed& feed, const Grid& grid, const TrainerOptions& options,
                    std::optional<Start> start = {}, std::uint64_t seed = 0) {
    const auto scope = gpu.scope();
    detail::Net net{{gpu, grid}, feed.features(), options.metric, options.kernel};
    Model unscaled{.features = numbered_names(net.features)};
    std::vector<std::int64_t> wanted;
    if (start) wanted = detail::rows_for_start(*start, feed.rows(), net.features, grid.nodes(), seed);
    const detail::Survey survey = detail::survey(net, feed, unscaled.features, wanted);
    detail::prepare(net, feed, unscaled, survey);
    if (start) detail::start_nodes(net, *start, survey);
    return net;
}

Array<float> start_from(const Array<float>& samples, const Grid& grid, Start start, std::uint64_t seed) {
    detail::Feed feed(samples, {});
    return net_for(samples.context(), feed, grid, {}, start, seed).codebook();
}

} // namespace

Array<float> pca_start(const Array<float>& samples, const Grid& grid) {
    return start_from(samples, grid, Start::pca, 0);
}

Array<float> sample_start(const Array<float>& samples, const Grid& grid, std::uint64_t seed) {
    return start_from(samples, grid, Start::sample, seed);
}

struct Trainer::State {
    detail::Feed feed;
    detail::Net net;
};

Trainer::Trainer(const Array<float>& samples, const Grid& grid, const Array<float>& codebook,
                 const TrainerOptions& options) {
    detail::Feed feed(samples, options.weights);
    detail::Net net = net_for(samples.context(), feed, grid, options);
    state_ = std::make_unique<State>(State{std::move(feed), std::move(net)});
    set_codebook(codebook);
}

Trainer::Trainer(Trainer&&) noexcept = default;
Trainer& Trainer::operator=(Trainer&&) noexcept = default;
Trainer::~Trainer() = default;

Array<float> Trainer::epoch(double sigma) {
    const auto scope = state_->net.gpu.scope();
    const Array<float> sums = state_->net.epoch(state_->feed, sigma);
    return at(sums, 0) / at(sums, 1);
}

const Grid& Trainer::grid() const { return state_->net.grid; }

Array<float> Trainer::codebook() const { return state_->net.codebook(); }

void Trainer::set_codebook(const Array<float>& codebook) {
    const Shape whole{grid().rows, grid().cols, state_->net.features};
    const Shape flat{grid().nodes(), state_->net.features};
    if (codebook.shape() != whole && codebook.shape() != flat)
        throw ShapeError(concat("som: the codebook must be ", whole, " or ", flat, ", not ", codebook.shape()));
    const Array<float> nodes = reshape(codebook, flat).evaluate();
    if (!all(isfinite(nodes / state_->net.unit)).item())
        throw ArgumentError("som: the codebook holds a value that is not finite");
    state_->net.set_codebook(nodes);
}

Array<float> Trainer::umatrix() const { return state_->net.umatrix(); }

Array<std::int32_t> Trainer::bmus() const {
    std::vector<Array<std::int32_t>> parts;
    detail::Search search(state_->net, state_->feed);
    state_->feed.each([&](const detail::Block& block) { parts.push_back(search.best(block).index); });
    return concatenate(parts);
}

Errors Trainer::errors() const {
    const auto scope = state_->net.gpu.scope();
    return detail::tally(state_->net, state_->feed).first;
}

} // namespace tx::som
