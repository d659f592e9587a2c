texelate_add_suite(linalg)
