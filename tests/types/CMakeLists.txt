# Shaders for wide types compile slowly, and these two modes have both back ends and both sizes of page between them.
texelate_add_suite(types MODES gl41 paged-compute)
