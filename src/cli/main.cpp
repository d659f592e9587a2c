#include "program.hpp"

int main(int argc, char** argv) {
    using namespace tx::cli;
    Command program{"texelate", "Reductions and self-organizing maps on any GPU, through OpenGL.",
                    "  texelate info\n"
                    "  texelate reduce mean data.csv --axis 0\n"
                    "  texelate som train data.csv --out model\n"
                    "  texelate reduce --help"};
    add_info_command(program);
    add_reduce_command(program);
#ifdef TEXELATE_HAS_som
    add_som_commands(program);
#endif
#ifdef TEXELATE_HAS_bench
    add_bench_command(program);
#endif
    add_completion_command(program);
    return run(program, argc, argv);
}
