texelate_add_suite(linalg)

# The suite's time on llvmpipe goes into compiling shaders and into tiny passes, which these make about twice as quick.
get_property(tests DIRECTORY PROPERTY TESTS)
set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT GALLIVM_PERF=nopt LP_NATIVE_VECTOR_WIDTH=128 LP_NUM_THREADS=0)
