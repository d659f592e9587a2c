#include "program.hpp"

int main(int argc, char** argv) {
    using namespace tx::cli;
    Command program{"texelate", "Reductions and self-organizing maps on any GPU, through OpenGL.",
                    "  texelate info\n"
                    "  texelate reduce mean data.csv --axis 0\n"
                    "  texelate som train data.csv --out model\n"
                    "  texelate reduce --help"};
    add_info_command(program);
    add_check_command(program);
    add_reduce_command(program);
    add_som_commands(program);
    add_bench_command(program);
    add_completion_command(program);
    return run(program, argc, argv);
}
