#include <texelate/ops/reduce/search.hpp>

#include <texelate/ops/reduce/internal.hpp>

namespace tx::dynamic {
namespace {

Int64Array extreme(const char* operation, const AnyArray& x, const Binary& before, bool greatest) {
    if (!before) return greatest ? tx::argmax(x) : tx::argmin(x);
    const Binary after = [&](const AnyArray& a, const AnyArray& b) { return before(b, a); };
    auto reducer =
        reducers::position_by(x.dtype(), detail::trace(greatest ? after : before, x.dtype(), DType::boolean));
    return detail::wide(detail::reduce_axes(operation, std::move(reducer), x, {}, {}), x.size());
}

} // namespace

std::int64_t find_nonzero(const AnyArray& x) {
    if (x.size() == 0) return 0;
    const Context::Scope scope(x.context());
    const AnyArray set = astype(x, DType::boolean);
    const Int64Array first = tx::argmax(set);
    const Array<bool> found = any(set);
    evaluate({first.low(), found});
    return found.item() ? first.item() : x.size();
}

std::int64_t min_element(const AnyArray& x, const Binary& before) {
    return x.size() == 0 ? 0 : extreme("min_element", x, before, false).item();
}

std::int64_t max_element(const AnyArray& x, const Binary& before) {
    return x.size() == 0 ? 0 : extreme("max_element", x, before, true).item();
}

std::pair<std::int64_t, std::int64_t> minmax_element(const AnyArray& x, const Binary& before) {
    if (x.size() == 0) return {0, 0};
    const Context::Scope scope(x.context());
    const Int64Array least = extreme("minmax_element", x, before, false);
    const Int64Array greatest = extreme("minmax_element", x, before, true);
    evaluate({least.low(), greatest.low()});
    return {least.item(), greatest.item()};
}

std::int64_t find_step(const AnyArray& x, const Binary& test) {
    if (x.size() < 2) return x.size();
    const AnyArray row = detail::flat(x);
    return 1 + find_nonzero(test(slice(row, {{.start = 1}}), slice(row, {{.stop = -1}})));
}

} // namespace tx::dynamic
