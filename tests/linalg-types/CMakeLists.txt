# Apart from tests/linalg, which checks that the float32 functions are not overloaded without linalg.hpp.
# reference.hpp says which types each mode takes.
texelate_add_suite(linalg-types MODES compute gl41 paged-compute)
