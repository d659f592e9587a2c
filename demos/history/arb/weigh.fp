!!ARBfp1.0
# The target has a tile for each node, and a tile has a
# texel for each sample: that sample, weighted by how
# near its winner is to this node in the map.
OPTION ARB_precision_hint_nicest;
PARAM args = program.local[0];      # z: falloff
TEMP node, within, sample, winner, weight;
MUL node, fragment.texcoord[0], 8.0;
FRC within, node;
TEX sample, within, texture[0], 2D; # with 1 in w to sum the weights
TEX winner, within, texture[1], 2D;
FLR node, node;
MAD node, node, 0.125, 0.0625;      # this node's place in the map
SUB weight, node, winner;
MUL weight, weight, weight;
ADD weight.x, weight.x, weight.y;
MUL weight.x, weight.x, args.z;
EX2 weight.x, weight.x;
MUL result.color, sample, weight.x;
END
