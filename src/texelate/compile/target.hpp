// What a plan is made for, and how pages are laid out there.
#pragma once

#include <texelate/core/device.hpp>
#include <texelate/graph/node.hpp>

namespace tx::plan {

using graph::NodePtr;
using kernel::Argument;
using Nodes = std::vector<NodePtr>;

/// The work groups of 256 invocations that an H100 runs at once: four on each of its cores.
inline constexpr std::int64_t resident_groups = 528;

struct Target {
    Limits limits;
    bool compute = false;
    /// Whether the driver silently ends long loops, which the planner cannot bound in users' GLSL.
    bool caps_loops = false;
    /// The most bytes that textures can hold: Limits::memory_bytes, or less if the machine has less.
    std::int64_t capacity = INT64_MAX;
    /// Whether a long draw should read its pages as images.
    bool loads_images = false;

    bool operator==(const Target&) const = default;

    /// The elements in a full page.
    std::int64_t page() const { return limits.page_elements(); }
    /// Throws an OutOfMemoryError if so many elements could never be stored at once. Whatever builds nodes for each
    /// page of a result asks first, as that alone could take hours.
    void expect_room(std::int64_t elements, DType dtype = DType::float32) const;
    /// The width of a page of so many elements: a power of two that makes it roughly square.
    std::int64_t width(std::int64_t elements) const;
    /// A page with no texture yet, as near to the wanted width as its size allows; 0 means roughly square.
    kernel::PagePtr new_page(DType dtype, std::int64_t elements, std::int64_t wanted_width = 0) const;
    /// Such pages for a whole array, in the order of Node::pages.
    std::vector<kernel::PagePtr> new_pages(DType dtype, std::int64_t elements) const;
};

} // namespace tx::plan
