texelate_add_suite(plot HOST)
texelate_use(test-plot stb)
