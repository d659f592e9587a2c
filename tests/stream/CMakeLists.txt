texelate_add_suite(stream)
