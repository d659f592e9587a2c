// The rows of x as columns, which is how a matrix product takes them, measured from a centre and weighted. `order` may
// list the rows. One that x lacks gives zeros, and so does a missing value if there are `gaps`.
float kernel(int feature, int column) {
    int row = order_shape > 1 ? order(column) : column;
    float value = x(row, feature), share = weights(row, 0);
    precise float deviation = (value - centre(feature)) * share;
    return uint(row) >= uint(x_shape.x) || share == 0.0 || (gaps && tx_isnan(value)) ? 0.0 : deviation;
}
