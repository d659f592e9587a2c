!!FP1.0
# The new node: the weighted samples over their
# weights.
TEX R0, f[TEX0], TEX0, RECT;
RCPR R1.x, R0.w;
MULR o[COLR], R0, R1.x;
END
