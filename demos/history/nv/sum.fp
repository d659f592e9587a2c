!!FP1.0
# The mean of 2 x 2 texels. Means stay within 0 to 1,
# which every format can hold. Rectangle textures are
# addressed in texels, so the centre x + 0.5 doubles to
# the corner that the four source texels share. The
# suffix R asks for 32 bits.
MULR R4, f[TEX0], {2.0, 2.0, 0.0, 0.0};
ADDR R0, R4, {-0.5, -0.5, 0.0, 0.0};
ADDR R1, R4, {0.5, -0.5, 0.0, 0.0};
ADDR R2, R4, {-0.5, 0.5, 0.0, 0.0};
ADDR R3, R4, {0.5, 0.5, 0.0, 0.0};
TEX R0, R0, TEX0, RECT;
TEX R1, R1, TEX0, RECT;
TEX R2, R2, TEX0, RECT;
TEX R3, R3, TEX0, RECT;
ADDR R0, R0, R1;
ADDR R2, R2, R3;
ADDR R0, R0, R2;
MULR o[COLR], R0, {0.25, 0.25, 0.25, 0.25};
END
