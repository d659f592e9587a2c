!!FP1.0
# The target has a tile for each node, and a tile has a
# texel for each sample: that sample, weighted by how
# near its winner is to this node in the map.
DECLARE args;                          # x: 1 / tile side, y: tile side, z: falloff
MULR R0, f[TEX0], args.x;
FRCR R1, R0;
MULR R1, R1, args.y;                   # the place within the tile
TEX R2, R1, TEX0, RECT;                # the sample, with 1 in w to sum the weights
TEX R3, R1, TEX1, RECT;                # its winner
FLRR R0, R0;
ADDR R0, R0, {0.5, 0.5, 0.0, 0.0};
MULR R0, R0, {0.125, 0.125, 0.0, 0.0}; # this node's place in the map
SUBR R0, R0, R3;
MULR R0, R0, R0;
ADDR R0.x, R0.x, R0.y;
MULR R0.x, R0.x, args.z;
EX2R R0.x, R0.x;
MULR o[COLR], R2, R0.x;
END
