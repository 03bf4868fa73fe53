// The members of backend_tuning that the GPU backends share.
// clang-format off
    // Where a device has less room, only the buffers are arguments: see Variant.spilled.
    .argument_bytes = MOST_ARGUMENT_BYTES - FIXED_ARGUMENT_BYTES,
    // A thread of a full group then adds up 64 values, and a line stays in the cache.
    .line_elements = 16384,
    .where_block = 16,
    .copy_start_bytes = 64 << 10,
    .reduced_product_elements = 1 << 15, // the plain kernel has a thread for each
    // An estimate from memory traffic, not a measurement: it puts the change at about 200 taps.
    .real_tap_cost = 0.3,
    .complex_tap_cost = 0.3,
    // Enough that a strip takes longer than its five launches.
    .strip_elements = 1 << 23,
    .layer_elements = 1 << 25,
    .held_distances = 1 << 24,
    .morph_taps = 4,
    .histogram_pixels = 64,
    .histogram_pixels_per_bin = 2,
    .label_tile_rows = 8,
    .label_tile_pixels = 64,
