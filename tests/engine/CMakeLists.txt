texelate_add_suite(engine)
