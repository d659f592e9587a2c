#include <texelate/ops/matmul/pairwise.hpp>

#include <texelate/ops/matmul/passes.hpp>
#include <texelate/ops/reduce/internal.hpp>

namespace tx {
namespace {

/// The two halves of an array along an axis, cut at a multiple of 4 where the axis is long enough.
std::pair<Array<float>, Array<float>> halves(const Array<float>& x, int axis) {
    const std::int64_t length = x.shape()[axis];
    std::vector<Slice> first(axis + 1);
    std::vector<Slice> second(axis + 1);
    first[axis].stop = second[axis].start = length > 4 ? round_up(length / 2, 4) : length / 2;
    return {Array<float>(dynamic::slice(x, first)), Array<float>(dynamic::slice(x, second))};
}

/// The lazy view that x is, but for its shape, or null. The caller must hold the graph still.
const graph::Node* lazy_view(const Array<float>& x) {
    const graph::Node* node = x.node().get();
    while (node->as<graph::Alias>() && !node->inputs.empty()) node = node->inputs[0].get();
    return node->as<graph::View>() && !node->inputs.empty() ? node : nullptr;
}

/// If (batches, rows, depth) is a lazy transposition, the node that it transposes; else null.
graph::NodePtr turned_from(const Array<float>& x) {
    const plan::Target& target = detail::target_of(x);
    const std::int64_t rows = x.shape()[1], depth = x.shape()[2];
    const graph::Node* node = lazy_view(x);
    if (node == nullptr || node->inputs[0]->size != x.size() || rows < 4 ||
        x.shape().with(1, round_up(rows, 4)).size() > target.page())
        return nullptr;
    const graph::View turning{{{x.shape()[0], rows * depth}, {rows, 1}, {depth, rows}}};
    return plan::view(target, node->inputs[0], turning, x.shape())->action == node->action ? node->inputs[0] : nullptr;
}

/// The job's pieces, for operands that fit a page. The compute back end reads a transposed one as it is stored.
Array<float> pieces_of(plan::PairwiseJob job, const Array<float>& a, const Array<float>& b) {
    const plan::Target& target = detail::target_of(a);
    graph::NodePtr left, right;
    if (target.compute) a.engine()->inspect([&] { left = turned_from(a), right = turned_from(b); });
    job.turned = {left != nullptr, right != nullptr};
    const auto operand = [](const Array<float>& x, const graph::NodePtr& source) {
        const Shape turned{x.shape()[0], x.shape()[2], x.shape()[1]};
        return detail::pad_rows(source ? Array<float>(detail::beside(x, source, turned)) : x).node();
    };
    const graph::NodePtr first = operand(a, left);
    const bool same = left && left == right && a.shape() == b.shape();
    return Array<float>(a.engine(), plan::pairwise(target, job, first, same ? first : operand(b, right)));
}

/// Pairs a (batches, rows, depth) with b (batches, columns, depth), halving the job until its parts fit their pages.
Array<float> pair_batches(const Array<float>& a, const Array<float>& b, Pairing pairing) {
    const plan::Target& target = detail::target_of(a);
    const plan::PairwiseJob job{a.shape()[0], a.shape()[1], b.shape()[1], a.shape()[2], pairing};
    const std::int64_t longest = std::max(job.rows, job.columns);
    const bool operands_fit = job.batches * longest * job.depth() <= target.page();
    if (operands_fit && plan::stored_size(target, job) <= target.page()) {
        const Array<float> pieces = pieces_of(job, a, b);
        if (pieces.shape()[1] == 1) return reshape(pieces, {job.batches, job.rows, job.columns});
        return pairing == Pairing::chebyshev ? max(pieces, {.axis = 1}) : sum(pieces, {.axis = 1});
    }
    if (job.batches > 1 || (!operands_fit && job.depth() > longest)) {
        const int axis = job.batches > 1 ? 0 : 2;
        const auto [a0, a1] = halves(a, axis);
        const auto [b0, b1] = halves(b, axis);
        const Array<float> first = pair_batches(a0, b0, pairing);
        const Array<float> second = pair_batches(a1, b1, pairing);
        return axis == 0                       ? concatenate({first, second})
               : pairing == Pairing::chebyshev ? maximum(first, second)
                                               : first + second;
    }
    const bool by_rows = job.rows >= job.columns;
    const auto [first, second] = halves(by_rows ? a : b, 1);
    if (by_rows) return concatenate({pair_batches(first, b, pairing), pair_batches(second, b, pairing)}, 1);
    return concatenate({pair_batches(a, first, pairing), pair_batches(a, second, pairing)}, 2);
}

/// a @ b as a single node, if one pass can make it from the operands as they are. The views that the general way goes
/// through take longer to build than a small product runs.
graph::NodePtr in_one_pass(const Array<float>& a, const Array<float>& b) {
    const plan::Target& target = detail::target_of(a);
    const Shape &left = a.shape(), &right = b.shape();
    if (!target.compute || !std::equal(left.begin(), left.end() - 2, right.begin(), right.end() - 2) ||
        left[-1] % 4 != 0 || right[-1] % 4 != 0 || std::min(a.size(), b.size()) == 0)
        return nullptr;
    const std::int64_t batches = a.size() / left[-2] / left[-1];
    const plan::PairwiseJob job{batches, left[-2], right[-1], left[-1], Pairing::dot, {false, true}};
    bool viewed = false;
    a.engine()->inspect([&] { viewed = lazy_view(a) != nullptr || lazy_view(b) != nullptr; });
    if (viewed || plan::depth_pieces(target, job) > 1 ||
        std::max({a.size(), b.size(), plan::stored_size(target, job)}) > target.page())
        return nullptr;
    return graph::make(plan::pairwise_launch(target, job), DType::float32, left.with(-1, job.columns),
                       {a.node(), b.node()});
}

} // namespace

Array<float> detail::product(const Array<float>& a, const Array<float>& b) {
    if (graph::NodePtr node = in_one_pass(a, b)) return {a.engine(), std::move(node)};
    return pairwise(a, Array<float>(move_axis(b, b.rank() - 2, b.rank() - 1)));
}

Array<float> detail::pad_rows(const Array<float>& x) {
    const std::int64_t missing = round_up(x.shape()[-1], 4) - x.shape()[-1];
    return missing == 0 ? x : concatenate({x, zeros(x.context(), x.shape().with(-1, missing))}, -1);
}

Array<float> pairwise(const Array<float>& a, const Array<float>& b, Pairing pairing) {
    detail::common_engine("pairwise", {a, b});
    if (a.rank() < 2 || b.rank() < 2 || a.shape()[-1] != b.shape()[-1])
        throw ShapeError(
            concat("pairwise: needs shapes (..., M, D) and (..., N, D), not ", a.shape(), " and ", b.shape()));
    const Shape batch =
        broadcast_shapes("pairwise", a.shape().with(-1, 1).with(-2, 1), b.shape().with(-1, 1).with(-2, 1));
    const Shape shape = batch.with(-2, a.shape()[-2]).with(-1, b.shape()[-2]);
    if (shape.size() == 0 || a.size() == 0) return zeros(a.context(), shape);
    detail::target_of(a).expect_room(shape.size());
    // Against a single matrix, a batch is just more rows.
    const std::int64_t depth = a.shape()[-1];
    if (b.size() == b.shape()[-2] * depth)
        return reshape(pair_batches(reshape(a, {1, -1, depth}), reshape(b, {1, -1, depth}), pairing), shape);
    auto batched = [&](const Array<float>& x) {
        return reshape(broadcast_to(x, batch.with(-2, x.shape()[-2]).with(-1, depth)), {batch.size(), -1, depth});
    };
    return reshape(pair_batches(batched(a), batched(b), pairing), shape);
}

} // namespace tx
