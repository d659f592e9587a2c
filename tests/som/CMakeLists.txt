texelate_add_suite(som)
