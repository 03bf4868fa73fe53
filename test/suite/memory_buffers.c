// Raw buffers, events, scopes and users' kernels.
#include "support/memory.h"

SUITE(buffers);

Test(buffers, transfers_go_to_an_offset) {
    for (afx_access access = 0; access <= AFX_ACCESS_WRITE_ONLY; access++) {
        void *buffer;
        char host[9] = "";
        OK(afx_buffer_alloc(&buffer, 8, access, "abcdefgh"));
        OK(afx_buffer_upload(buffer, 5, "XYZ", 3, NULL));
        FAILS(AF_ERR_SIZE, afx_buffer_upload(buffer, 6, "XYZ", 3, NULL),
              "3 bytes at offset 6 are outside the buffer, which has 8 bytes");
        FAILS(AF_ERR_SIZE, afx_buffer_download(host, buffer, -1, 1, NULL), "offset -1");
        FAILS(AF_ERR_SIZE, afx_buffer_download(host, buffer, 1, INT64_MAX, NULL), "outside");
        FAILS(AF_ERR_ARG, afx_buffer_download(NULL, buffer, 0, 1, NULL), "host is null");
        OK(afx_buffer_download(host, buffer, 2, 6, NULL));
        cr_expect_str_eq(host, "cdeXYZ");
        OK(af_free_device_v2(buffer));
        FAILS(AF_ERR_ARG, afx_buffer_download(host, buffer, 0, 1, NULL), "already freed");
    }
    FAILS(AF_ERR_ARG, afx_buffer_alloc(&(void *){0}, 8, 3, NULL), "access is 3");
    OK(afx_buffer_upload(NULL, 0, NULL, 0, NULL));
}

Test(buffers, pinned_memory_is_not_reused_while_a_transfer_needs_it) {
    af_event event;
    char *pinned, *buffer = allocated(6);
    OK(af_create_event(&event) || af_block_event(event) || af_alloc_pinned((void **)&pinned, 6));
    cr_expect_leq((uintptr_t)event, INT32_MAX);
    memcpy(pinned, "first", 6);
    OK(afx_buffer_upload(buffer, 0, pinned, 6, event));
    OK(af_free_pinned(pinned) || af_alloc_pinned((void **)&pinned, 6));
    memcpy(pinned, "other", 6);
    OK(afx_buffer_download(pinned, buffer, 0, 6, event));
    OK(af_enqueue_wait_event(event) || af_block_event(event));
    cr_expect_str_eq(pinned, "first");
    OK(af_mark_event(event) || af_delete_event(event));
    FAILS(AF_ERR_ARG, af_mark_event(event), "released");
    FAILS(AF_ERR_ARG, afx_buffer_upload(buffer, 0, pinned, 6, event), "released");
    OK(af_free_pinned(pinned) || af_free_device_v2(buffer));
}

Test(buffers, a_buffer_prints_as_its_type) {
    void *buffer;
    OK(afx_buffer_alloc(&buffer, 4, AFX_ACCESS_READ_ONLY, (uint16_t[]){0x3E00, 0xC000}));
    cr_expect_str_eq(PRINTED(OK(afx_buffer_print("x", buffer, 2, f16))), "x: 1.5 -2\n");
    cr_expect_str_eq(PRINTED(OK(afx_buffer_print("x", buffer, 2, s16))), "x: 15872 -16384\n");
    FAILS(AF_ERR_SIZE, afx_buffer_print(NULL, buffer, 2, f32), "8 bytes");
    OK(af_free_device_v2(buffer));
}

Test(buffers, scopes_nest_and_free_their_buffers) {
    afx_scope outer, inner, open;
    void *first, *second, *third;
    char host[4];
    OK(afx_scope_begin(&outer, "solve", NULL) || afx_scope_alloc(&first, outer, 100));
    OK(afx_scope_begin(&inner, "step", outer) || afx_scope_replicate(&second, inner, "abc", 4));
    OK(afx_scope_sync(inner) || afx_buffer_download(host, second, 0, 4, NULL));
    cr_expect_str_eq(host, "abc");
    FAILS(AF_ERR_ARG, af_free_device_v2(second), "scope \"solve/step\"; afx_scope_end");
    FAILS(AF_ERR_NO_MEM, afx_scope_alloc(&third, inner, 1LL << 55),
          "afx_scope_alloc: in the scope \"solve/step\": cannot allocate");
    OK(afx_scope_end(inner));
    cr_expect_eq(live_buffers(), 1);
    FAILS(AF_ERR_ARG, afx_scope_alloc(&third, inner, 1), "released");

    OK(afx_scope_begin(&open, "left open", outer) || afx_scope_replicate(&third, open, "\1\2", 2));
    af_array survivor = CALL(af_device_array, third, 1, DIMS(2).n, u8);
    OK(af_unlock_array(survivor) || afx_scope_end(outer));
    FAILS(AF_ERR_ARG, afx_scope_end(open), "released");
    cr_expect_eq(live_buffers(), 1);
    EXPECT_VECTOR(survivor, u8, 1, 2);
}

static const char source[] =
    "#ifdef __OPENCL_VERSION__\n"
    "#define KERNEL __kernel\n"
    "#define GLOBAL __global\n"
    "#define AT (get_global_id(0) + get_global_size(0) * get_global_id(1))\n"
    "#else\n"
    "#define KERNEL extern \"C\" __global__\n"
    "#define GLOBAL\n"
    "#define AT (threadIdx.x + blockDim.x * (blockIdx.x + gridDim.x * blockIdx.y))\n"
    "#endif\n"
    "KERNEL void combine(GLOBAL float *out, GLOBAL const float *in, GLOBAL const int *steps,\n"
    "                    float scale) { out[AT] += scale * in[AT] + steps[AT] + 0.5f; }\n"
    "#ifdef BROKEN\n"
    "nonsense here;\n"
    "#endif\n"
    "KERNEL void show(GLOBAL const float *x, GLOBAL const int *y) {\n"
    "    AFX_PRINT(\"x\", x, 2); AFX_PRINT(\"y\", y, 3); }\n";

Test(buffers, a_users_kernel_runs_on_buffers_and_arrays) {
    afx_program program;
    if (active_backend() == AF_BACKEND_CPU) {
        FAILS(AF_ERR_NOT_SUPPORTED, afx_program_compile(&program, source, NULL), "OpenCL or CUDA");
        return;
    }
    FAILS(AF_ERR_ARG, afx_program_compile(&program, source, " -DOTHER  -DBROKEN"), "nonsense");
    OK(afx_program_compile(&program, source, NULL));
    af_array out = VECTOR(f32, 10, 20, 30, 40), twin = CALL(af_retain_array, out);
    af_array view = CALL(af_index, VECTOR(f32, 0, 1, 2, 3, 4), 1, &(af_seq){1, 4, 1});
    void *steps;
    OK(afx_buffer_alloc(&steps, 16, AFX_ACCESS_READ_ONLY, (int[]){100, -200, 0, 400}));
    afx_argument arguments[] = {{AFX_ARGUMENT_OUTPUT, out},
                                {AFX_ARGUMENT_INPUT, view},
                                {AFX_ARGUMENT_BUFFER, steps},
                                {AFX_ARGUMENT_VALUE, &(float){2}, sizeof(float)}};
    const dim_t *square = DIMS(2, 2).n, *one = DIMS(1).n;
    OK(afx_program_launch(program, "combine", 2, square, DIMS(2, 1).n, 4, arguments));
    EXPECT_VECTOR(out, f32, 112.5, -175.5, 36.5, 448.5);
    EXPECT_VECTOR(twin, f32, 10, 20, 30, 40);

    FAILS(AF_ERR_ARG, afx_program_launch(program, "none", 1, one, NULL, 0, NULL), "called none");
    FAILS(AF_ERR_ARG, afx_program_launch(program, "combine", 1, one, NULL, 3, arguments),
          "takes 4");
    FAILS(AF_ERR_SIZE, afx_program_launch(program, "combine", 1, one, square, 4, arguments),
          "divide");
    const dim_t *huge = DIMS(1 << 20).n;
    FAILS(AF_ERR_SIZE, afx_program_launch(program, "combine", 1, huge, huge, 4, arguments),
          "groups");
    arguments[3] = arguments[2];
    FAILS(AF_ERR_ARG, afx_program_launch(program, "combine", 1, one, NULL, 4, arguments), "[3]");

    arguments[1] = (afx_argument){AFX_ARGUMENT_INPUT, out};
    const char *printed =
        PRINTED(OK(afx_program_launch(program, "show", 1, one, NULL, 2, &arguments[1]) ||
                   afx_program_release(program) || af_sync(-1)));
    cr_expect_str_eq(printed, "x: 112.5 -175.5\ny: 100 -200 0\n");
    OK(af_free_device_v2(steps));
}
