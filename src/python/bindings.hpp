// What the parts of texelate._core share. The module is private: the Python package checks arguments and names things.
#pragma once

#include "gil.hpp"

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/complex.h>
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

/// A Python function that the caller keeps alive. Its signature is for the type stub.
template <class Signature> using Callback = nb::typed<nb::handle, nb::typed<nb::callable, Signature>>;

/// A contiguous numpy array that is only read.
template <class T> using Input = nb::ndarray<const T, nb::c_contig, nb::device::cpu>;

template <class T> std::span<const T> span_of(const Input<T>& values) { return {values.data(), values.size()}; }

/// A copy of the values as a 1-D numpy array. numpy's own copying would give up the GIL, without gil.hpp's care.
template <class T> nb::typed<nb::object, nb::ndarray<nb::numpy, T>> to_numpy(const std::vector<T>& values) {
    auto* const copy = new std::vector<T>;
    const nb::capsule owner(copy, [](void* kept) noexcept { delete static_cast<std::vector<T>*>(kept); });
    copy->reserve(values.size());
    detail::prefer_huge_pages(copy->data(), values.size() * sizeof(T));
    copy->assign(values.begin(), values.end());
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
void bind_libraries(nb::module_& module);
void bind_som(nb::module_& module);
void bind_tables(nb::module_& module);

} // namespace tx::python

namespace nanobind::detail {

/// Python sees every typed array as an AnyArray.
template <tx::Element T> struct type_caster<tx::Array<T>> {
    NB_TYPE_CASTER(tx::Array<T>, const_name("Handle"))

    bool from_python(handle source, std::uint32_t, cleanup_list*) noexcept {
        tx::AnyArray any;
        if (!try_cast(source, any) || any.dtype() != tx::dtype_of<T>) return false;
        value = tx::Array<T>(any);
        return true;
    }
    static handle from_cpp(const tx::Array<T>& array, rv_policy, cleanup_list* cleanup) noexcept {
        return make_caster<tx::AnyArray>::from_cpp(tx::AnyArray(array), rv_policy::move, cleanup);
    }
};

/// Python's bool, int, float or complex. An int of more than 64 bits is rounded.
template <> struct type_caster<tx::Number> {
    using Value = tx::Number;
    template <class> using Cast = tx::Number;
    static constexpr auto Name = const_name("complex");
    template <class> static constexpr bool can_cast() { return true; }

    bool from_python(handle source, std::uint32_t, cleanup_list*) noexcept {
        if (PyLong_Check(source.ptr()) && !PyBool_Check(source.ptr()))
            return read<std::int64_t>(source) || read<std::uint64_t>(source) || read<double>(source);
        if (PyComplex_Check(source.ptr())) return read<std::complex<double>>(source);
        return read<bool>(source) || read<double>(source);
    }
    explicit operator tx::Number() const { return value_; }

private:
    template <class T> bool read(handle source) noexcept {
        T given{};
        if (!try_cast(source, given)) return false;
        value_ = given;
        return true;
    }

    tx::Number value_ = false;
};

/// An argument that Python gives as a `From`: a tuple of its fields, or a value that converts to it.
template <class T, class From> struct made_from {
    NB_TYPE_CASTER(T, make_caster<From>::Name)

    bool from_python(handle source, std::uint32_t flags, cleanup_list* cleanup) noexcept {
        make_caster<From> given;
        if (!given.from_python(source, flags, cleanup)) return false;
        if constexpr (requires { std::tuple_size<From>::value; }) {
            value = std::apply([](const auto&... fields) { return T{fields...}; }, static_cast<From>(given));
        } else {
            value = static_cast<T>(std::move(given.value));
        }
        return true;
    }
};

/// A struct of results reaches Python as a tuple of these members.
template <class T, auto... members> struct as_tuple {
    using Parts = std::tuple<std::decay_t<std::invoke_result_t<decltype(members), const T&>>...>;
    static constexpr auto Name = make_caster<Parts>::Name;

    static handle from_cpp(const T& results, rv_policy policy, cleanup_list* cleanup) noexcept {
        return make_caster<Parts>::from_cpp(Parts{std::invoke(members, results)...}, policy, cleanup);
    }
};

using tx::Axes, tx::Shape, tx::Slice, tx::linalg::Factors;
using SliceFields = std::tuple<std::int64_t, std::optional<std::int64_t>, std::int64_t>;
template <> struct type_caster<Shape> : made_from<Shape, std::vector<std::int64_t>> {};
template <> struct type_caster<Axes> : made_from<Axes, std::vector<int>> {};
template <> struct type_caster<Slice> : made_from<Slice, SliceFields> {};
template <> struct type_caster<Factors> : made_from<Factors, bool> {};

using tx::Nearest;
using Device = tx::DeviceInfo;
using Ranked = tx::Ranked<tx::AnyArray>;
template <>
struct type_caster<Device> : as_tuple<Device, &Device::index, &Device::vendor, &Device::renderer, &Device::version,
                                      &Device::compute, &Device::software, &Device::memory_bytes> {};
template <> struct type_caster<Ranked> : as_tuple<Ranked, &Ranked::values, &Ranked::indices> {};
template <> struct type_caster<Nearest> : as_tuple<Nearest, &Nearest::index, &Nearest::distance> {};

} // namespace nanobind::detail
