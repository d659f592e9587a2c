!!ARBfp1.0
# The mean of 2 x 2 texels. Means stay within 0 to 1,
# which every format can hold. Coordinates run from 0
# to 1, and this fragment's centre is the corner that
# the four source texels share.
OPTION ARB_precision_hint_nicest;
PARAM args = program.local[0]; # x: half a source texel
TEMP a, b, c, d;
MAD a, args.x, {-1.0, -1.0, 0.0, 0.0}, fragment.texcoord[0];
MAD b, args.x, {1.0, -1.0, 0.0, 0.0}, fragment.texcoord[0];
MAD c, args.x, {-1.0, 1.0, 0.0, 0.0}, fragment.texcoord[0];
MAD d, args.x, {1.0, 1.0, 0.0, 0.0}, fragment.texcoord[0];
TEX a, a, texture[0], 2D;
TEX b, b, texture[0], 2D;
TEX c, c, texture[0], 2D;
TEX d, d, texture[0], 2D;
ADD a, a, b;
ADD c, c, d;
ADD a, a, c;
MUL result.color, a, 0.25;
END
