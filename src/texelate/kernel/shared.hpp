// Pointers that let the structs which hold them default their ==, by which programs and plans are found again.
#pragma once

#include <memory>

namespace tx::graph {
struct Node;
}

namespace tx::kernel {

/// Points to a constant, and compares as that constant does.
template <class T> struct Shared : std::shared_ptr<const T> {
    Shared() = default;
    Shared(std::shared_ptr<const T> pointer) : std::shared_ptr<const T>(std::move(pointer)) {}

    friend bool operator==(const Shared& a, const Shared& b) { return a.get() == b.get() || (a && b && *a == *b); }
};

template <class T> Shared<T> share(T value) { return {std::make_shared<const T>(std::move(value))}; }

/// The graph of an operator or a comparator, or null. == tells only those two apart: a graph is compared by walking it.
struct Traced : std::shared_ptr<graph::Node> {
    Traced() = default;
    Traced(std::shared_ptr<graph::Node> graph) : std::shared_ptr<graph::Node>(std::move(graph)) {}

    friend bool operator==(const Traced& a, const Traced& b) { return !a == !b; }
};

} // namespace tx::kernel
