// Lesson 7: a batch self-organizing map of colours, from maps, gathers and reductions.
#include "course/lesson.hpp"

#include <texelate/som/trainer.hpp>
#include <texelate/texelate.hpp>

constexpr int side = 16, node_count = side * side;

// One epoch, for samples of shape (N, 3) and nodes of shape (K, 3).
tx::Array<float> epoch(const tx::Array<float>& samples, const tx::Array<float>& nodes, float sigma) {
    // 1. Each sample finds its nearest node: a map with a loop over the nodes inside it.
    const tx::Array<int> winners = tx::nearest(samples, nodes).index;

    // 2. Each node adds up the samples that chose it. This is a scatter, so sort by winner and fold each run.
    const tx::Groups groups(winners, node_count);
    const auto sums = groups.sum(samples).evaluate();
    const auto hits = groups.sizes().astype<float>().evaluate();

    // 3. Each node takes a share of its neighbours' sums, and moves to the mean. `nearness` is K x K.
    const auto k = tx::arange(samples.context(), node_count);
    const auto row = tx::floor_divide(k, side), col = k % side;
    const auto down = row - tx::expand_dims(row, 1), across = col - tx::expand_dims(col, 1);
    const auto nearness = tx::exp((down * down + across * across) / (-2 * sigma * sigma)).evaluate();
    const auto weights = tx::dot(nearness, hits, {.axis = -1, .keepdims = true});
    return (tx::pairwise(nearness, tx::transpose(sums)) / weights).evaluate();
}

// The mean difference in colour between each node and the one on its right.
float roughness(const tx::Array<float>& nodes) {
    const auto map = tx::reshape(nodes, {side, side, 3});
    return tx::mean(tx::abs(tx::slice(map, {{}, {1, side}}) - tx::slice(map, {{}, {0, side - 1}}))).item();
}

int main(int argc, char** argv) {
    const tx::Context gpu = tx::Context::headless({.backend = tx::Backend::fragment});
    const auto samples = tx::random_uniform(gpu, {4096, 3}, 1).evaluate();
    const auto start = tx::random_uniform(gpu, {node_count, 3}, 2).evaluate();

    // A wide neighbourhood puts the map in order, and then a narrow one fits it to the data.
    std::vector<lesson::Panel> panels{{start.to_vector(), side, 3}};
    tx::Array<float> nodes = start;
    for (int i = 0; i < 20; ++i) {
        nodes = epoch(samples, nodes, 5 * std::pow(0.9f, static_cast<float>(i)));
        if (i == 0 || i == 5 || i == 19) panels.push_back({nodes.to_vector(), side, 3});
    }

    const float error = tx::mean(tx::nearest(samples, nodes).distance).item();
    std::printf("roughness fell from %.3f to %.3f; a sample is %.3f from its node\n", roughness(start),
                roughness(nodes), error);
    lesson::check(roughness(nodes) < roughness(start) / 4, "neighbours in the map have become alike");
    lesson::check(error < 0.12f, "the nodes have spread through the colour cube");

    tx::som::Trainer trainer(samples, {side, side}, start);
    trainer.epoch(2);
    const auto gap = tx::reshape(trainer.codebook(), {node_count, 3}) - epoch(samples, start, 2);
    lesson::check(tx::max(tx::abs(gap)).item() < 1e-3f, "the library's trainer takes the same step");
    lesson::save(argc, argv, panels, 12);
    return 0;
}
