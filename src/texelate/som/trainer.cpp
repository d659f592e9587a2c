#include <texelate/som/trainer.hpp>

#include <texelate/array/manipulation.hpp>
#include <texelate/core/text.hpp>
#include <texelate/ops/reduce/reductions.hpp>
#include <texelate/som/detail/setup.hpp>

namespace tx::som {
namespace {

Array<float> start_from(const Array<float>& samples, const Grid& grid, Start start, std::uint64_t seed) {
    grid.check();
    const auto scope = samples.context().scope();
    detail::Feed feed(samples, {});
    const std::vector<std::string> names = numbered_names(feed.features());
    const detail::Survey survey = detail::survey(
        feed, names, detail::rows_for_start(start, samples.shape()[0], feed.features(), grid.nodes(), seed));
    detail::check_magnitudes(survey, names);
    detail::Pacer unpaced;
    const Array<float> nodes = detail::start_nodes(detail::means(feed.gpu(), survey), start, grid, survey, {}, unpaced);
    return reshape(slice(nodes, {{}, {0, feed.features()}}), {grid.rows, grid.cols, -1});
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
    const Context gpu = samples.context();
    const auto scope = gpu.scope();
    detail::Feed feed(samples, options.weights);
    detail::Net net{{gpu, grid}, feed.features(), options.metric, options.kernel};
    Model unscaled{.features = numbered_names(feed.features())};
    detail::prepare(net, feed, unscaled, detail::survey(feed, unscaled.features));
    state_ = std::make_unique<State>(State{std::move(feed), std::move(net)});
    set_codebook(codebook);
}

Trainer::Trainer(Trainer&&) noexcept = default;
Trainer& Trainer::operator=(Trainer&&) noexcept = default;
Trainer::~Trainer() = default;

Array<float> Trainer::epoch(double sigma) {
    const auto scope = state_->feed.gpu().scope();
    return state_->net.epoch(state_->feed, sigma);
}

const Grid& Trainer::grid() const { return state_->net.neighbourhood.grid(); }

Array<float> Trainer::codebook() const { return reshape(state_->net.codebook(), {grid().rows, grid().cols, -1}); }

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

Array<float> Trainer::umatrix() const {
    return state_->net.neighbourhood.umatrix(state_->net.nodes) * state_->net.unit;
}

Array<std::int32_t> Trainer::bmus() const {
    std::vector<Array<std::int32_t>> parts;
    state_->feed.each([&](const detail::Block& block) { parts.push_back(state_->net.search(block).best.index); });
    return parts.size() == 1 ? parts[0] : concatenate(parts);
}

Errors Trainer::errors() const {
    const auto scope = state_->feed.gpu().scope();
    return detail::tally(state_->net, state_->feed).errors();
}

} // namespace tx::som
