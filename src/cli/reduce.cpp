// texelate reduce: one of numpy's reductions of a file, streamed through the GPU.
#include "program.hpp"

#include <texelate/core/json.hpp>
#include <texelate/io/write.hpp>
#include <texelate/stream/reduce.hpp>

#include <cmath>

namespace tx::cli {
namespace {

using stream::Reduction;

struct ReduceArguments {
    Common common;
    io::ReadOptions read{.dtype = DType::float32};
    stream::Options options;
    Reduction reduction = Reduction::sum;
    std::vector<std::string> files;
};

/// Calls `use` with the vector that holds a result's elements.
auto with_elements(const stream::Result& result, const auto& use) {
    if (result.integral) return use(result.integers);
    return result.dtype == DType::float64 ? use(result.doubles) : use(result.floats);
}

/// Writes the elements from `next` on as nested lists, one level for each axis from `axis` on.
void write_nested(io::FileWriter& out, const stream::Result& result, int axis, std::int64_t& next) {
    if (axis == result.shape.rank()) {
        out.write(with_elements(result, [&](const auto& elements) { return detail::json_text(elements[next]); }));
        ++next;
        return;
    }
    out.write("[");
    for (std::int64_t i = 0; i < result.shape[axis]; ++i) {
        if (i > 0) out.write(", ");
        write_nested(out, result, axis + 1, next);
    }
    out.write("]");
}

void print_reduction(const stream::Result& result, bool json, bool by_column) {
    io::FileWriter out("-");
    if (json) {
        std::int64_t next = 0;
        out.write("{\"result\": ");
        write_nested(out, result, 0, next);
        out.write("}\n");
    } else {
        // A vector has one element a line, and anything larger one line for each run of its last axis.
        const std::int64_t width = result.shape.rank() > 1 ? result.shape[-1] : 1, size = result.shape.size();
        for (std::int64_t i = 0; i < size; ++i) {
            if (by_column) out.write(io::csv_field(result.names[i]) + '\t');
            out.write(with_elements(result, [&](const auto& elements) { return concat(elements[i]); }));
            out.write((i + 1) % width == 0 ? "\n" : "\t");
        }
    }
    out.commit();
}

void run_reduce(const Command& reduce, const ReduceArguments& given) {
    const bool spread = given.reduction == Reduction::var || given.reduction == Reduction::stddev;
    if (reduce.count("--ord") > 0 && given.reduction != Reduction::norm) throw ArgumentError("--ord is only for norm");
    if (reduce.count("--ddof") > 0 && !spread) throw ArgumentError("--ddof is only for var and std");
    if (given.files.size() != (given.reduction == Reduction::dot ? 2 : 1))
        throw ArgumentError(given.reduction == Reduction::dot ? "dot needs FILE and FILE2" : "only dot takes FILE2");

    const stream::Result result = stream::reduce_files(Context::headless(given.common.context), given.reduction,
                                                       given.files, given.options, given.read);
    check_interrupt();
    std::ranges::for_each(result.notes, note);
    const auto any_result = [&](auto test) {
        return std::ranges::any_of(result.floats, test) || std::ranges::any_of(result.doubles, test);
    };
    if (!given.options.skip_nan && any_result([](double value) { return std::isnan(value); }))
        note("a missing value or NaN makes the result nan; --skip-nan leaves them out");
    if (any_result([](double value) { return std::isinf(value); }))
        note(concat("a result is inf where the data has an infinity, or where it exceeds ",
                    result.dtype == DType::float64 ? "float64's 1.8e308"
                                                   : "float32's 3.4e38; --dtype float64 reaches 1.8e308"));
    const int axis = given.options.axis.value_or(1);
    print_reduction(result, given.common.json, !result.names.empty() && (axis == 0 || axis == -2));
}

} // namespace

void add_reduce_command(Command& program) {
    const auto given = std::make_shared<ReduceArguments>();
    Command& reduce =
        add_command(program, "reduce", "Sum, average or otherwise reduce the numbers in a file of any size",
                    {"texelate reduce mean data.csv --axis 0 --skip-nan",
                     "texelate reduce norm vectors.npy --axis 1 --ord inf --json", "texelate reduce dot a.npy b.npy",
                     "texelate reduce std times.csv --dtype float64", "seq 100 | texelate reduce sum -"});
    Words names;
    for (int i = 0; i <= static_cast<int>(Reduction::count_nonzero); ++i) names.push_back(to_text(Reduction{i}));
    const auto choose = [given, names](const std::string& name) {
        given->reduction = static_cast<Reduction>(std::ranges::find(names, name) - names.begin());
    };
    add_option(reduce, "OP", detail::joined(names, "|"), "What to work out", choose)->required();
    const auto add_file = [given](const std::string& path) { given->files.push_back(path); };
    add_option(reduce, "FILE", "", "CSV, TSV, .npy, IDX, libsvm, .lrn or .dat, gzipped or not; - is standard input",
               add_file)
        ->required();
    add_option(reduce, "FILE2", "", "The second operand of dot", add_file);
    add_integer(reduce, "--axis", "N", given->options.axis, -64, 63,
                "0 gives a result for each column and 1 for each row; by default all elements are one vector");
    add_option(reduce, "--ord", "P",
               "The order of a norm: any number, inf or -inf (default 2); write --ord=-1 if negative",
               [given](const std::string& text) { given->options.ord = parse_number(text); });
    add_option(reduce, "--ddof", "N", "var and std divide by the count less this (default 0)",
               [given](const std::string& text) { given->options.ddof = parse_number(text); });
    reduce.add_flag("--skip-nan", given->options.skip_nan, "Leave out NaN and missing values");
    add_option(
        reduce, "--dtype", "float32|float64",
        "The type in which numbers are read and reduced: about 7 digits (default) or 16",
        [given](const std::string& name) { given->read.dtype = name == "float64" ? DType::float64 : DType::float32; });
    reduce.add_flag("--float", given->options.as_float,
                    "Round an integer array to --dtype instead of keeping it exact");
    add_common_flags(reduce, given->common, /*memory_limit=*/true);
    add_table_flags(reduce, given->read);
    reduce.callback([&reduce, given] { run_reduce(reduce, *given); });
}

} // namespace tx::cli
