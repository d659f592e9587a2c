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
    io::ReadOptions read;
    stream::Options options;
    Reduction reduction = Reduction::sum;
    std::vector<std::string> files;
    std::optional<double> ord, ddof;
};

/// Writes the elements from `next` on as nested lists, one level for each axis from `axis` on.
void write_nested(io::FileWriter& out, const stream::Result& result, int axis, std::int64_t& next) {
    if (axis == result.shape.rank()) {
        out.write(result.integral ? detail::json_text(result.integers[next]) : detail::json_text(result.floats[next]));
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
            out.write(result.integral ? std::to_string(result.integers[i]) : to_text(result.floats[i]));
            out.write((i + 1) % width == 0 ? "\n" : "\t");
        }
    }
    out.commit();
}

void run_reduce(ReduceArguments& given) {
    const bool spread = given.reduction == Reduction::var || given.reduction == Reduction::stddev;
    if (given.ord && given.reduction != Reduction::norm) throw ArgumentError("--ord is only for norm");
    if (given.ddof && !spread) throw ArgumentError("--ddof is only for var and std");
    if (given.files.size() != (given.reduction == Reduction::dot ? 2 : 1))
        throw ArgumentError(given.reduction == Reduction::dot ? "dot needs FILE and FILE2" : "only dot takes FILE2");
    given.options.ord = given.ord.value_or(2);
    given.options.ddof = given.ddof.value_or(0);

    const stream::Result result = stream::reduce_files(Context::headless(given.common.context), given.reduction,
                                                       given.files, given.options, given.read);
    check_interrupt();
    notes(result.notes);
    const auto any_result = [&](auto test) { return std::any_of(result.floats.begin(), result.floats.end(), test); };
    if (!given.options.skip_nan && any_result([](float value) { return std::isnan(value); }))
        note("a missing value or NaN makes the result nan; --skip-nan leaves them out");
    if (any_result([](float value) { return std::isinf(value); }))
        note("a result is inf where the data has an infinity, or where it exceeds float32's 3.4e38");
    const int axis = given.options.axis.value_or(1);
    print_reduction(result, given.common.json, !result.names.empty() && (axis == 0 || axis == -2));
}

} // namespace

void add_reduce_command(Command& program) {
    const auto given = std::make_shared<ReduceArguments>();
    Command& reduce = program.command("reduce", "Sum, average or otherwise reduce the numbers in a file of any size");
    reduce.examples = "  texelate reduce mean data.csv --axis 0 --skip-nan\n"
                      "  texelate reduce norm vectors.npy --axis 1 --ord inf --json\n"
                      "  texelate reduce dot a.npy b.npy\n"
                      "  seq 100 | texelate reduce sum -";
    std::vector<std::pair<std::string, Reduction>> reductions;
    for (int i = 0; i <= static_cast<int>(Reduction::count_nonzero); ++i)
        reductions.emplace_back(to_text(static_cast<Reduction>(i)), static_cast<Reduction>(i));
    reduce.choice("OP", given->reduction, reductions, "One of").required = true;
    const auto add_file = [given](const std::string& path) { given->files.push_back(path); };
    reduce
        .option("FILE", "FILE", "CSV, TSV, .npy, IDX, libsvm, .lrn or .dat, gzipped or not; - is standard input",
                add_file)
        .required = true;
    reduce.option("FILE2", "FILE2", "The second operand of dot", add_file);
    reduce.integer("--axis", "N", given->options.axis, -64, 63,
                   "0 gives a result for each column and 1 for each row; by default all elements are one vector");
    reduce.option("--ord", "P", "The order of a norm: any number, inf or -inf (default 2); write --ord=-1 if negative",
                  [given](const std::string& text) { given->ord = parse_number(text); });
    reduce.option("--ddof", "N", "var and std divide by the count less this (default 0)",
                  [given](const std::string& text) { given->ddof = parse_number(text); });
    reduce.toggle("--skip-nan", given->options.skip_nan, "Leave out NaN and missing values");
    reduce.toggle("--float", given->options.as_float, "Round an integer array to float32 instead of keeping it exact");
    add_common_flags(reduce, given->common, /*memory_limit=*/true);
    add_table_flags(reduce, given->read);
    reduce.action = [given] { run_reduce(*given); };
}

} // namespace tx::cli
