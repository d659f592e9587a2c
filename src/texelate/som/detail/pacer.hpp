// Keeping a long job stoppable. Passes queue up on the GPU, so a poll means little unless the host also waits for them.
#pragma once

#include <texelate/ops/nearest/nearest.hpp>

namespace tx::som::detail {

class Pacer {
public:
    /// Never waits.
    Pacer() = default;
    /// `poll` may throw to stop the job.
    Pacer(const Context& gpu, std::function<void()> poll);

    /// Announces so many multiply-adds. If about a second's worth is queued by then, it first waits for that and polls.
    void before(double work);
    /// The same for a pass that reads and writes so many elements.
    void before_pass(std::int64_t elements) { before(64.0 * static_cast<double>(elements)); }

    /// nearest_nodes, evaluated, and in parts if it is long. Rows with missing values take much longer than others.
    Nearest nearest(const Array<float>& rows, const Array<float>& nodes, const NearestOptions& options,
                    bool gaps = false);

private:
    std::optional<Context> gpu_;
    std::function<void()> poll_;
    double most_ = 0;
    double queued_ = 0;
};

} // namespace tx::som::detail
