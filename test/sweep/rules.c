// The arguments for which the defaults will not do. The first rule that matches holds.
#include "rules.h"

#include "base/macros.h"

#define SQUARE_SYSTEMS "af_cholesky* af_det af_inverse af_solve*"
#define COLOUR_FUNCTIONS "af_color_space af_hsv2rgb af_rgb2* af_ycbcr2rgb"
#define VOLUME_FUNCTIONS "af_dilate3 af_erode3 af_*convolve3 af_*fft3*"

static const Rule rules[] = {
    // Windows
    {"af_create_window af_set_size", "width height w h", "100"},
    {"af_grid", "rows cols", "2"},
    {"af_draw_plot* af_draw_scatter*", "X", "counting N"},
    {"af_draw_hist af_draw_plot* af_draw_scatter*", "X Y Z", "N"},
    {"af_draw_*", "P", "counting m 3"},
    {"af_draw_*", "*Points *Dirs", "m"},
    {"af_draw_*", "points directions", "m 2"},
    {"af_draw_surface", "xVals", "counting m"},
    {"af_draw_surface", "yVals", "counting n"},

    // Shapes and positions
    {"af_moddims", "dims", "n m"},
    {"af_iota", "tdims", "1 1"},
    {"af_pad", "*_dims", "k l"},
    {"af_pad", "pad_fill_type", NULL, AF_PAD_SYM},
    {"af_reorder", "y", "0"},
    {"af_reorder", "z", "2"},
    {"af_reorder", "w", "3"},
    {"af_tile", "x", "2"},
    {"af_diag_create", "in", "s"},
    {"af_diag_extract", "num", "0"},
    {"af_lookup afx_scatter", "indices", "runs u32 L"},
    {"af_cast", "type", NULL, f64},
    {"af_constant_complex", "type", NULL, c32},
    {"af_bit*", "in lhs rhs", "s32 m n"},
    {"*", "cond", "b8 m n"},

    // Reductions and sets
    {"af_scan_by_key", "key", "runs s32 m n"},
    {"af_sort_by_key", "keys", "m n"},
    {"*_by_key*", "keys", "runs s32 L"},
    {"af_max_ragged", "ragged_len", "counting u32 a b"},
    {"af_set_* af_dot*", "in first second lhs rhs", "N"},
    {"afx_search_sorted", "sorted", "runs N"},
    {"afx_quantile", "count", "2"},
    {"afx_quantile", "q", "halving f64 2"},
    {"afx_quantile", "method", NULL, AFX_QUANTILE_LINEAR},
    {"af_topk", "k", "k"},
    {"af_topk", "dim", "0"},
    {"af_meanvar", "bias", NULL, AF_VARIANCE_POPULATION},
    {"*", "rtype", NULL, AF_RANDOM_ENGINE_DEFAULT},

    // Linear algebra
    {"af_matmul af_gemm", "rhs B", "n c"},
    {"af_gemm", "alpha", "ones 1"},
    {"af_gemm", "beta", "zeros 1"},
    {SQUARE_SYSTEMS, "in a", "definite s s"},
    {"af_solve*", "b", "s 40"},
    {"af_solve_lu", "piv", "counting s32 s"},
    {"af_svd* af_pinverse afx_eigh", "in", "definite t t"},
    {"afx_eig", "in", "q q"},
    {"af_qr af_transpose_inplace", "in", "s s"},
    {"*", "tol", "1e-6"},
    {"af_sparse_*", "in sparse", "sparse s s"},
    {"*sparse*", "dense", "banded s s"},
    {"*sparse*", "values", "s"},
    {"*sparse*", "rowIdx colIdx", "runs s32 s"},
    {"*sparse*", "nRows nCols nNZ", "s"},
    {"*sparse*", "stype destStorage", NULL, AF_STORAGE_COO},

    // Signals
    {"af_*fft3_inplace af_fft3_c2r", "in", "c32 q q q"},
    {"af_*fft*_inplace *_c2r", "in", "c32 m n"},
    {VOLUME_FUNCTIONS, "in signal", "q q q"},
    {VOLUME_FUNCTIONS, "mask filter", "ones 3 3 3"},
    {"af_*fft*", "odim? pad?", "0"},
    {"*_nn", "*filter", "k l 1 4"},
    {"*_nn", "incoming_gradient convolved_output", "m n 4"},
    {"*_nn", "strides dilations", "1 1"},
    {"*_nn", "paddings", "x y"},
    {"*_nn", "grad_type", NULL, AF_CONV_GRADIENT_FILTER},
    {"af_*convolve1 af_convolve2_sep af_fir af_iir", "filter col_filter b", "k"},
    {"af_convolve2_sep", "row_filter", "l"},
    {"af_iir", "a", "halving 3"},
    {"*", "filter psf ker template_img", "k l"},
    {"af_approx*", "interp_dim0 idx_start*", "0"},
    {"af_approx*", "method", NULL, AF_INTERP_LINEAR},
    {"af_wrap*", "ox wx", "m"},
    {"af_wrap*", "oy", "n"},
    {"af_unwrap", "wx sx", "k"},
    {"af_unwrap", "wy sy", "l"},
    {"*wrap*", "px py", "0"},
    {"*wrap*", "is_column", "1"},

    // Images
    {COLOUR_FUNCTIONS, "in image", "m n 3"},
    {"af_color_space", "to", NULL, AF_HSV},
    {"af_color_space", "from", NULL, AF_RGB},
    {"*ycbcr*", "standard", NULL, AF_YCC_601},
    {"*", "mask", "ones k l"},
    {"af_medfilt1", "wind_width", "k"},
    {"*", "wind_length", "k"},
    {"*", "wind_width", "l"},
    {"*", "odim0 rows", "m"},
    {"*", "odim1 cols", "n"},
    {"*", "method", NULL, AF_INTERP_BILINEAR},
    {"*", "transform", "identity f32 3 2"},
    {"*", "tf", "identity f32 3 3"},
    {"*", "theta skew? timestep low_*", "0.125"},
    {"*", "high_*", "0.5"},
    {"*", "sobel_window ker_size", "3"},
    {"*", "spatial_sigma radius1", "2"},
    {"*", "seed[xy]", "zeros u32 1"},
    {"*", "nbins", "256"},
    {"*", "minval", "0"},
    {"*", "hist", "counting u32 256"},
    {"*", "moment", NULL, AF_MOMENT_FIRST_ORDER},
    {"af_regions", "in", "b8 m n"},
    {"af_regions", "connectivity", NULL, AF_CONNECTIVITY_8},
    {"af_regions", "ty", NULL, u32},
    {"af_hamming_matcher", "query train", "u32 8 s"},
    {"af_nearest_neighbour", "query train", "40 s"},
    {"*", "dist_dim", "0"},
    {"*", "dist_type", NULL, AF_SSD},

    // Features
    {"*", "thr fast_thr diff_thr", "0.4"},
    {"*", "arc_length edge_thr geom_thr", "9"},
    {"*", "n_layers block_size", "3"},
    {"af_orb af_susan", "levels radius", "3"},
    {"*", "max_corners max_feat", "500"},
    {"*", "k_thr contrast_thr feature_ratio", "0.04"},
    {"*", "scl_fctr init_sigma", "1.5"},
    {"af_homography", "?_src ?_dst", "s"},
    {"af_homography", "otype", NULL, f32},
    {"af_create_features", "num", "s"},

    // Files and text. A function that reads a file finds the workload's array in it.
    {"af_read_array*", "filename", "given.bin"},
    {"af_read_array*", "index", "0"},
    {"af*_load_image*", "filename", "given.png"},
    {"afx_load_npy", "path", "given.npy"},
    {"afx_save_npy", "path", "saved.npy"},
    {"af_save_array", "filename", "saved.bin"},
    {"af_save_array", "append", "1"},
    {"af_save_image", "filename", "saved.jpg"},
    {"af_save_image_native", "filename", "saved.TIF"},
    {"af_save_image*", "in", "u8 m n"},
    {"af_save_image_memory", "format", NULL, AF_FIF_BMP},
    {"af_load_image_memory af_delete_image_memory afx_get_image_memory", "ptr", "picture u8 m n"},
    {"af_print_array* af_array_to_string", "arr", "s 8"},
    {"af_get_kernel_cache_directory", "path", "null"},

    // Memory
    {"af_free_device", "ptr", "legacy m n"},
    {"af_free_device* afx_buffer_*", "ptr buffer", "device m n"},
    {"af_device_array afx_wrap_array", "data", "device m n"},
    {"af_free_pinned", "ptr", "pinned m n"},
    {"afx_from_dlpack", "tensor", "tensor m n"},
    {"afx_from_dlpack_versioned", "tensor", "versioned m n"},
    {"afx_mem_set_limit", "bytes", "1e9"},
    {"afx_mem_estimate", "steps", "zeros 64"},
    {"afx_buffer_print", "count", "s"},
    {"*", "bytes size", "B"},
    {"*", "strides", "1 m N N"},
    {"*", "src location", NULL, afHost},

    {"*", "dim interp_dim seq_dim", "d"},
    {"*", "*ndims stride_dims padding_dims dilation_dims n_arrays", "2"},
    {"*", "offset device device_id id", "0"},
};

Rule rule_for(const char *function, const Parameter *p) {
    // An array that the function gives back is no input, whatever its name.
    if (p->role == ROLE_OUTPUT && !matches(function, "afx_from_dlpack* af_get_kernel_cache_*"))
        return (Rule){0};
    for (int i = 0; i < COUNT_OF(rules); i++) {
        if (matches(p->name, rules[i].parameters) && matches(function, rules[i].functions))
            return rules[i];
    }
    switch (p->role) {
    case ROLE_INTEGER:
    case ROLE_REAL: return (Rule){.recipe = "1"};
    case ROLE_TEXT: return (Rule){.recipe = "key"};
    case ROLE_OUTPUT:
    case ROLE_ENUM:
    case ROLE_FLAG: return (Rule){0};
    default: return (Rule){.recipe = "m n"};
    }
}

bool has_rules(const char *function) {
    return !matches(function, UNBUILT_FUNCTIONS) &&
           !matches(function, "afcl_* afcu_* afx_program_* af_set_memory_manager* "
                              "af_memory_manager_set_*_fn af_memory_manager_native_free");
}
