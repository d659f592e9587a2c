// texelate-mpi: `texelate som train`, with the rows shared among the ranks of an MPI job.
// MPI's default error handler ends the job, so no return code is checked here.
#include <cli/som.hpp>

#include <mpi.h>

#include <climits>
#include <cstdio>
#include <cstdlib>

namespace {

/// Rank 0 adds and then tells the others, so that all have the same bits.
void sum_over_ranks(std::span<double> values, int rank) {
    constexpr std::size_t step = 1 << 24;
    for (std::size_t first = 0; first < values.size(); first += step) {
        const int count = static_cast<int>(std::min(step, values.size() - first));
        MPI_Reduce(rank == 0 ? MPI_IN_PLACE : &values[first], &values[first], count, MPI_DOUBLE, MPI_SUM, 0,
                   MPI_COMM_WORLD);
        MPI_Bcast(&values[first], count, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    }
}

std::vector<std::string> gather_from_ranks(std::string_view bytes, int rank, int ranks) {
    if (bytes.size() > INT_MAX) throw tx::LimitError("a rank has more than 2 GB of different labels");
    if (rank != 0) {
        MPI_Send(bytes.data(), static_cast<int>(bytes.size()), MPI_CHAR, 0, 0, MPI_COMM_WORLD);
        return {};
    }
    std::vector<std::string> parts{std::string(bytes)};
    for (int from = 1; from < ranks; ++from) {
        MPI_Status status;
        int size = 0;
        MPI_Probe(from, 0, MPI_COMM_WORLD, &status);
        MPI_Get_count(&status, MPI_CHAR, &size);
        MPI_Recv(parts.emplace_back(size, '\0').data(), size, MPI_CHAR, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    return parts;
}

/// This rank's number among those on its own machine.
int local_rank() {
    MPI_Comm machine;
    int rank = 0;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &rank);
    MPI_Comm_free(&machine);
    return rank;
}

/// The ranks of a machine take its real GPUs in turn, unless the user chose one.
void choose_device(tx::ContextOptions& context, int place) {
    if (context.device || std::getenv("TEXELATE_DEVICE") != nullptr) return;
    std::vector<tx::DeviceInfo> gpus = tx::devices();
    std::erase_if(gpus, [](const tx::DeviceInfo& device) { return device.software; });
    if (!gpus.empty()) context.device = gpus[place % gpus.size()].index;
}

} // namespace

int main(int argc, char** argv) {
    int threading = 0;
    int rank = 0;
    int ranks = 1;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const int place = local_rank();

    // The others wait until rank 0 has checked the arguments, so that help or a mistake is printed once.
    int started = 0;
    const auto announce = [&] { MPI_Bcast(&started, 1, MPI_INT, 0, MPI_COMM_WORLD); };
    const auto join = [&](tx::ContextOptions& context) {
        started = 1;
        if (rank == 0) announce();
        choose_device(context, place);
        return tx::som::Team{rank, ranks, [rank](std::span<double> values) { sum_over_ranks(values, rank); },
                             [rank, ranks](std::string_view bytes) { return gather_from_ranks(bytes, rank, ranks); }};
    };
    const auto program = tx::cli::make_program(
        "texelate-mpi", "Trains a self-organizing map on several GPUs or machines; start it with mpirun");
    tx::cli::add_som_train(tx::cli::add_command(*program, "som", "Self-organizing maps"), join);

    if (rank != 0) announce();
    const int status = rank == 0 || started != 0 ? tx::cli::run(*program, argc, argv) : 0;
    if (rank == 0 && started == 0) announce();
    if (status != 0 && started != 0) {
        // The others may be waiting for this rank, and only an abort frees them.
        std::fprintf(stderr, "texelate-mpi: rank %d of %d failed, which ends the job\n", rank, ranks);
        MPI_Abort(MPI_COMM_WORLD, status);
    }
    MPI_Finalize();
    return status;
}
