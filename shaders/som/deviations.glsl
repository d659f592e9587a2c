// The rows of x as columns, measured from the centre and weighted so that their outer products sum to the covariance.
// A missing value stands at the centre, and so does a row beyond the last, whose share reads as 0.
float kernel(int feature, int row) {
    float value = x(row, feature), share = shares(row);
    precise float deviation = (value - centre(feature)) * share;
    return tx_isnan(value) || share == 0.0 ? 0.0 : deviation;
}
