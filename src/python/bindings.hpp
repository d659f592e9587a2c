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

/// Binds a function or a method that gives up the GIL, as every call must that may take a context's lock. The thread
/// that has the lock may need the GIL for a callback, so waiting for one while holding the other would deadlock.
template <class Owner, class Function> void def(Owner&& owner, const char* name, Function function) {
    owner.def(name, function, nb::call_guard<WithoutGil>());
}

/// The same for a part of a call.
template <class Work> auto released(const Work& work) {
    const WithoutGil unlocked;
    return work();
}

/// A contiguous numpy array that is only read.
template <class T> using Input = nb::ndarray<const T, nb::c_contig, nb::device::cpu>;

template <class T> std::span<const T> span_of(const Input<T>& values) { return {values.data(), values.size()}; }

/// A copy of the values as a 1-D numpy array. numpy's own copying would give up the GIL, without gil.hpp's care.
template <class T> nb::object to_numpy(const std::vector<T>& values) {
    auto* const copy = new std::vector<T>(values);
    const nb::capsule owner(copy, [](void* kept) noexcept { delete static_cast<std::vector<T>*>(kept); });
    return nb::ndarray<nb::numpy, T>(copy->data(), {copy->size()}, owner).cast();
}

/// Takes the GIL back to run Python's signal handlers, and throws what they raise.
inline void check_signals() {
    const WithGil acquired;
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

/// A struct of results reaches Python as a tuple of these members.
template <auto... members> struct as_tuple {
    static constexpr auto Name = const_name("tuple");

    static handle from_cpp(const auto& results, rv_policy policy, cleanup_list* cleanup) noexcept {
        std::tuple parts{std::invoke(members, results)...};
        return make_caster<decltype(parts)>::from_cpp(std::move(parts), policy, cleanup);
    }
};

using tx::linalg::Eigh, tx::linalg::Lstsq, tx::linalg::Lu, tx::linalg::Qr, tx::linalg::Slogdet, tx::linalg::Svd;
using Device = tx::DeviceInfo;
using Ranked = tx::Ranked<tx::AnyArray>;
template <>
struct type_caster<Device> : as_tuple<&Device::index, &Device::vendor, &Device::renderer, &Device::version,
                                      &Device::compute, &Device::software, &Device::memory_bytes> {};
template <> struct type_caster<Ranked> : as_tuple<&Ranked::values, &Ranked::indices> {};
template <> struct type_caster<tx::Int64Array> : as_tuple<&tx::Int64Array::low, &tx::Int64Array::high> {};
template <> struct type_caster<tx::Nearest> : as_tuple<&tx::Nearest::index, &tx::Nearest::distance> {};
template <> struct type_caster<Lu> : as_tuple<&Lu::permutation, &Lu::l, &Lu::u> {};
template <> struct type_caster<Qr> : as_tuple<&Qr::q, &Qr::r> {};
template <> struct type_caster<Svd> : as_tuple<&Svd::u, &Svd::s, &Svd::vh> {};
template <> struct type_caster<Eigh> : as_tuple<&Eigh::eigenvalues, &Eigh::eigenvectors> {};
template <> struct type_caster<Slogdet> : as_tuple<&Slogdet::sign, &Slogdet::logabsdet> {};
template <>
struct type_caster<Lstsq> : as_tuple<&Lstsq::x, &Lstsq::residual_norms, &Lstsq::rank, &Lstsq::singular_values> {};

} // namespace nanobind::detail
