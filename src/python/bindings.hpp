// What the parts of texelate._core share. The module is private: the Python package checks arguments and names things.
#pragma once

#include "gil.hpp"

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>
#include <texelate/texelate.hpp>

namespace nb = nanobind;

namespace tx::python {

/// Every call that may take a context's lock gives up the GIL first. The thread that has the lock may need the GIL for
/// a callback, so waiting for one while holding the other would deadlock.
inline constexpr nb::call_guard<WithoutGil> without_gil{};

/// A contiguous numpy array that is only read.
template <class T> using Input = nb::ndarray<const T, nb::c_contig, nb::device::cpu>;

template <class T> std::span<const T> span_of(const Input<T>& values) { return {values.data(), values.size()}; }

/// A copy of the values as a 1-D numpy array. numpy's own copying would give up the GIL, without gil.hpp's care.
template <class T> nb::object to_numpy(const std::vector<T>& values) {
    auto* const copy = new std::vector<T>(values);
    const nb::capsule owner(copy, [](void* kept) noexcept { delete static_cast<std::vector<T>*>(kept); });
    return nb::ndarray<nb::numpy, T>(copy->data(), {copy->size()}, owner).cast();
}

/// Runs Python's signal handlers, and throws what they raise. It needs the GIL.
inline void check_signals() {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

using AxisList = std::optional<std::vector<int>>;

inline ReduceOptions reducing(const AxisList& axes, bool keepdims, bool skip_nan = false) {
    return {axes ? Axes(*axes) : Axes(), keepdims, skip_nan};
}

void bind_arrays(nb::module_& module);
void bind_kernels(nb::module_& module);
void bind_linalg(nb::module_& module);
void bind_som(nb::module_& module);

} // namespace tx::python

namespace nanobind::detail {

/// Python sees every typed array as an AnyArray.
template <tx::Element T> struct type_caster<tx::Array<T>> {
    NB_TYPE_CASTER(tx::Array<T>, const_name("Handle"))

    bool from_python(handle source, std::uint8_t, cleanup_list*) noexcept {
        tx::AnyArray any;
        if (!try_cast(source, any) || any.dtype() != tx::dtype_of<T>) return false;
        value = tx::Array<T>(any);
        return true;
    }
    static handle from_cpp(const tx::Array<T>& array, rv_policy, cleanup_list* cleanup) noexcept {
        return make_caster<tx::AnyArray>::from_cpp(tx::AnyArray(array), rv_policy::move, cleanup);
    }
};

/// A shape is a list of lengths.
template <> struct type_caster<tx::Shape> {
    NB_TYPE_CASTER(tx::Shape, const_name("list[int]"))
    using Lengths = make_caster<std::vector<std::int64_t>>;

    bool from_python(handle source, std::uint8_t flags, cleanup_list* cleanup) noexcept {
        Lengths lengths;
        if (!lengths.from_python(source, flags, cleanup)) return false;
        value = std::move(lengths.value);
        return true;
    }
    static handle from_cpp(const tx::Shape& shape, rv_policy policy, cleanup_list* cleanup) noexcept {
        return Lengths::from_cpp(shape.lengths(), policy, cleanup);
    }
};

} // namespace nanobind::detail
