!!ARBfp1.0
# The new node: the weighted samples over their
# weights.
OPTION ARB_precision_hint_nicest;
TEMP sums, inverse;
TEX sums, fragment.texcoord[0], texture[0], 2D;
RCP inverse.x, sums.w;
MUL result.color, sums, inverse.x;
END
