// The members of backend_tuning that the GPU backends share.
// clang-format off
    // PoCL takes 1,024 bytes of arguments, of which a reduction needs 96 for itself and the
    // extents.
    .argument_bytes = 1024 - 96 - 32,
    .where_block = 16,
    // An estimate from memory traffic, not a measurement: it puts the change at about 200 taps.
    .real_tap_cost = 0.3,
    .complex_tap_cost = 0.3,
    .morph_taps = 4,
    .histogram_pixels = 64,
    .histogram_pixels_per_bin = 2,
    .label_tile_rows = 8,
    .label_tile_pixels = 64,
