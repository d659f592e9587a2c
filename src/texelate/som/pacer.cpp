#include <texelate/som/detail/pacer.hpp>

#include <texelate/array/manipulation.hpp>
#include <texelate/som/detail/kernels.hpp>

#include <cmath>

namespace tx::som::detail {

Pacer::Pacer(const Context& gpu, std::function<void()> poll)
    : gpu_(gpu), poll_(std::move(poll)),
      most_(std::min(gpu.device().software ? 0x1p32 : 0x1p42, static_cast<double>(gpu.limits().pass_work))) {}

void Pacer::before(double work) {
    if (!gpu_) return;
    if (queued_ > 0 && queued_ + work > most_) {
        gpu_->synchronize();
        queued_ = 0;
        poll_();
    }
    queued_ += work;
}

Nearest Pacer::nearest(const Array<float>& rows, const Array<float>& nodes, const NearestOptions& options, bool gaps) {
    const std::int64_t count = rows.shape()[0];
    // With many near ties, as on a large map, a pair costs about as much as 100 more features do.
    const double row_work = (gaps ? 8.0 : 1.0) * static_cast<double>(nodes.size() + 100 * nodes.shape()[0]);
    const std::int64_t step = gpu_ ? round_up(std::llround(most_ / row_work) + 1, 32) : count;
    std::vector<Array<std::int32_t>> indices;
    std::vector<Array<float>> distances;
    for (std::int64_t first = 0; first < count; first += step) {
        before(row_work * static_cast<double>(std::min(step, count - first)));
        NearestOptions own = options;
        if (own.exclude) own.exclude = slice(*own.exclude, {{first, first + step}});
        const Nearest part = nearest_nodes(slice(rows, {{first, first + step}}), nodes, own);
        evaluate(part.index, part.distance);
        if (step >= count) return part;
        indices.push_back(part.index);
        distances.push_back(part.distance);
    }
    return {concatenate(indices).evaluate(), concatenate(distances).evaluate()};
}

} // namespace tx::som::detail
