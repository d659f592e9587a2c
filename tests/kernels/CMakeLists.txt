texelate_add_suite(kernels)
