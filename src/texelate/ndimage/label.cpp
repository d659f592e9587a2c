// Connected components without scatter. Every element points to its first neighbour, which makes trees. Trees that
// touch are then joined in rounds: a sort lets each find the first tree that it touches.
#include <texelate/ndimage/windows.hpp>
#include <texelate/ops/scan/scan.hpp>
#include <texelate/ops/scan/select.hpp>
#include <texelate/ops/sort/sort.hpp>

namespace tx::ndimage {
namespace {

using Ints = Array<std::int32_t>;
/// How far a neighbour is along each axis.
using Offset = std::vector<std::int64_t>;

/// The neighbours that come before an element.
std::vector<Offset> earlier_neighbours(int rank, const AnyArray& structure) {
    std::vector<Offset> offsets;
    if (!structure.has_value()) {
        for (int axis = 0; axis < rank; ++axis) offsets.emplace_back(rank)[axis] = -1;
        return offsets;
    }
    if (structure.shape() != Shape(Offset(rank, 3)))
        throw ShapeError(
            concat("label: the structure needs shape ", Shape(Offset(rank, 3)), ", not ", structure.shape()));
    const std::vector<bool> touches = Array<bool>(structure != 0).to_vector();
    if (!std::equal(touches.begin(), touches.end(), touches.rbegin()))
        throw ArgumentError("label: the structure must be symmetric about its centre");
    for (std::int64_t place = 0; place < structure.size() / 2; ++place) {
        if (!touches[place]) continue;
        Offset& offset = offsets.emplace_back();
        for (const std::int64_t stride : structure.shape().strides()) offset.push_back(place / stride % 3 - 1);
    }
    return offsets;
}

/// Each element's neighbour in an array that has a margin of 1.
AnyArray neighbours(const AnyArray& framed, const Offset& offset) {
    std::vector<Slice> slices;
    for (int axis = 0; axis < framed.rank(); ++axis)
        slices.push_back({1 + offset[axis], framed.shape()[axis] - 1 + offset[axis]});
    return slice(framed, slices);
}

AnyArray with_frame(AnyArray x, double value) {
    for (int axis = 0; axis < x.rank(); ++axis) x = extended(x, axis, 1, 1, Mode::constant, value);
    return stored(x);
}

AnyArray lookup(const AnyArray& table, const AnyArray& places) { return take(table, places, {0, Bounds::clip}); }

/// The root of each node of a forest, by pointer jumping.
AnyArray roots_of(AnyArray parents) {
    for (parents = stored(parents);;) {
        const AnyArray higher = stored(lookup(parents, lookup(parents, lookup(parents, parents))));
        if (!holds_any(higher != parents)) return parents;
        parents = higher;
    }
}

/// For each node, how many roots there are up to its own.
AnyArray tree_numbers(const AnyArray& roots, const AnyArray& counted) {
    return lookup(cumsum(Array<bool>(counted && roots == numbers(roots, roots.size())), 0), roots);
}

/// For each of so many nodes, the first that a path of the edges between a and b reaches.
AnyArray first_connected(std::int64_t count, AnyArray a, AnyArray b) {
    AnyArray roots = numbers(a, count);
    while (a.size() > 0) {
        const auto [earlier, later] = sort_by_key(Ints(minimum(a, b)), Ints(maximum(a, b)));
        const auto [from, to] = sort_by_key(later, earlier);
        const AnyArray place = searchsorted(from, Ints(numbers(a, count)));
        roots = roots_of(where(lookup(from, place) == numbers(a, count), lookup(to, place), roots));
        a = stored(lookup(roots, a)), b = stored(lookup(roots, b));
        const AnyArray apart = stored(a != b);
        a = dynamic::compress(a, apart), b = dynamic::compress(b, apart);
    }
    return roots;
}

} // namespace

Labels label(const AnyArray& x, const AnyArray& structure) {
    expect_real("label", x);
    if (x.size() >= INT32_MAX)
        throw LimitError(concat("label: ", x.size(), " elements are too many to number in int32"));
    const std::vector<Offset> offsets = earlier_neighbours(x.rank(), structure);
    if (x.size() == 0) return {zeros<std::int32_t>(x.context(), x.shape()), 0};
    const Context::Scope scope(x.context());
    const AnyArray inside = stored(x != 0), own = reshape(numbers(x, x.size()), x.shape());

    const AnyArray places = with_frame(where(inside, own, INT32_MAX), INT32_MAX);
    AnyArray parents = own;
    for (const Offset& offset : offsets) parents = minimum(parents, neighbours(places, offset));
    const AnyArray roots = roots_of(reshape(where(inside, parents, own), {-1}));
    const AnyArray trees = stored(where(inside, reshape(tree_numbers(roots, reshape(inside, {-1})), x.shape()), 0));

    const AnyArray framed = with_frame(trees, 0), none = numbers(x, 0);
    std::vector<AnyArray> a{none}, b{none};
    for (const Offset& offset : offsets) {
        const AnyArray other = stored(neighbours(framed, offset)),
                       meets = stored(inside && other != 0 && other != trees);
        a.push_back(dynamic::compress(trees, meets)), b.push_back(dynamic::compress(other, meets));
    }
    const std::int64_t nodes = Ints(max(trees)).item() + std::int64_t{1};
    const AnyArray components =
        stored(tree_numbers(first_connected(nodes, concatenate(a), concatenate(b)), numbers(x, nodes) > 0));
    return {Ints(stored(lookup(components, trees))), Ints(max(components)).item()};
}

} // namespace tx::ndimage
