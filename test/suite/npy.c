// NumPy's files, written here from the format's description. test/python/files.py uses NumPy.
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "pictures/files.h"

FILE_SUITE(npy);

static const char *npy_file(int version, const char *dictionary, const void *data, size_t bytes) {
    FILE *file = fopen("a.npy", "wb");
    uint32_t length = (uint32_t)strlen(dictionary);
    fprintf(file, "\x93NUMPY%c%c", version, 0);
    fwrite(&length, version == 1 ? 2 : 4, 1, file);
    fputs(dictionary, file);
    cr_assert(fwrite(data, 1, bytes, file) == bytes && !fclose(file));
    return "a.npy";
}

#define HEADER(descr, order, shape)                                                                \
    "{'descr': " descr ", 'fortran_order': " order ", 'shape': " shape ", }  \n"

static const float six[] = {1, 2, 3, 4, 5, 6};

static af_array loaded(int version, const char *dictionary) {
    return CALL(afx_load_npy, npy_file(version, dictionary, six, sizeof six));
}

Test(npy, indices_are_the_same_in_either_order_and_any_version) {
    for (int version = 1; version <= 3; version++) {
        EXPECT_ARRAY(loaded(version, HEADER("'<f4'", "False", "(2, 3)")), f32, DIMS(2, 3),
                     NUMBERS(1, 4, 2, 5, 3, 6), 0);
        EXPECT_ARRAY(loaded(version, HEADER("'<f4'", "True", "(2, 3)")), f32, DIMS(2, 3),
                     NUMBERS(1, 2, 3, 4, 5, 6), 0);
    }
    EXPECT_ARRAY(loaded(1, "{\"shape\":(1L,2L,1L,3L),\"fortran_order\":False,\"descr\":\"=f4\"}"),
                 f32, DIMS(1, 2, 1, 3), NUMBERS(1, 4, 2, 5, 3, 6), 0);
    EXPECT_VECTOR(loaded(1, HEADER("'<f4'", "False", "()")), f32, 1);
    EXPECT_ARRAY(loaded(1, HEADER("'<f4'", "False", "(3, 0)")), f32, DIMS(3, 0), NULL, 0);
}

Test(npy, each_part_of_a_big_endian_element_is_turned) {
    const char *bytes = "\x3F\x80\0\0\xC0\0\0\0";
    EXPECT_VECTOR(CALL(afx_load_npy, npy_file(1, HEADER("'>c8'", "False", "(1,)"), bytes, 8)), c32,
                  1 - 2 * I);
    EXPECT_VECTOR(CALL(afx_load_npy, npy_file(1, HEADER("'>u2'", "False", "(3,)"), bytes, 6)), u16,
                  0x3F80, 0, 0xC000);
    EXPECT_VECTOR(CALL(afx_load_npy, npy_file(1, HEADER("'>i8'", "False", "(1,)"), bytes, 8)), s64,
                  0x3F800000C0000000);
}

Test(npy, a_save_is_laid_out_as_numpy_does) {
    af_array rows = CALL(af_index, make(f32, DIMS(3, 3), NUMBERS(1, 2, 0, 3, 4, 0, 5, 6, 0)), 2,
                         (af_seq[]){{0, 1, 1}, af_span});
    OK(afx_save_npy("a.npy", rows));
    size_t size;
    const uint8_t *bytes = contents_of("a.npy", &size);
    const char start[] =
        "\x93NUMPY\1\0\x76\0{'descr': '<f4', 'fortran_order': True, 'shape': (2, 3), } ";
    cr_assert_eq(size, 128 + sizeof six);
    cr_expect_arr_eq(bytes, start, sizeof start - 1);
    cr_expect_eq(bytes[127], '\n');
    cr_expect_arr_eq(bytes + 128, six, sizeof six);

    OK(afx_save_npy("a.npy", CALL(af_create_array, "\0\1\7", 1, DIMS(3).n, b8)));
    cr_expect_arr_eq(contents_of("a.npy", &size) + 128, "\0\1\1", 3);
}

Test(npy, what_cannot_be_loaded_is_named) {
    const struct {
        const char *dictionary;
        af_err error;
        const char *words;
    } cases[] = {
        {HEADER("'|O'", "False", "(2,)"), AF_ERR_TYPE, "\"a.npy\" holds Python objects"},
        {HEADER("[('x', '<f4')]", "False", "(2,)"), AF_ERR_TYPE, "\"a.npy\" holds records"},
        {HEADER("'<U3'", "False", "(2,)"), AF_ERR_TYPE, "strings of the type '<U3'"},
        {HEADER("'<f16'", "False", "(1,)"), AF_ERR_TYPE, "'<f16'"},
        {HEADER("'<f4'", "False", "(1, 1, 1, 2, 3)"), AF_ERR_SIZE, "\"a.npy\" has 5 dimensions"},
        {HEADER("'<f4'", "False", "(7,)"), AF_ERR_ARG, "\"a.npy\" is cut short"},
        {HEADER("'<f4'", "False", "(1000000, 1000000)"), AF_ERR_ARG, "cut short"},
        {HEADER("'<f4'", "False", "(99999999999999999999, 0)"), AF_ERR_ARG, "too large"},
        {HEADER("'<f4'", "False", "(-1,)"), AF_ERR_ARG, "extent of 0 or more"},
        {HEADER("'<f4'", "0", "(2,)"), AF_ERR_ARG, "True or False"},
        {HEADER("'<f4'", "False", "(2,)") "abcd", AF_ERR_ARG, "an end"},
        {"{'descr': '<f4', 'shape': (2,)}", AF_ERR_ARG, "lacks fortran_order"},
        {"{'descr': '<f4", AF_ERR_ARG, "closing quote"},
        {"{'type': '<f4'}", AF_ERR_ARG, "unknown key 'type'"},
    };
    af_array out = NULL;
    for (int i = 0; i < LENGTH(cases); i++) {
        FAILS(cases[i].error, afx_load_npy(&out, npy_file(1, cases[i].dictionary, six, sizeof six)),
              cases[i].words);
    }
    FAILS(AF_ERR_NOT_SUPPORTED, afx_load_npy(&out, npy_file(4, "{}", "", 0)), "version 4.0");
    FAILS(AF_ERR_ARG, afx_load_npy(&out, file_of("b", "PK\3\4", 4)), ".npz");
    FAILS(AF_ERR_ARG, afx_load_npy(&out, file_of("b", "1,2,3\n4,5,6\n", 12)), "not an .npy file");
    FAILS(AF_ERR_ARG, afx_load_npy(&out, "absent.npy"), "\"absent.npy\": No such file");
    cr_assert(!mkfifo("pipe", 0600));
    FAILS(AF_ERR_ARG, afx_load_npy(&out, "pipe"), "not a regular file");

    size_t size;
    const uint8_t *whole =
        contents_of(npy_file(2, HEADER("'<f4'", "False", "(6,)"), six, sizeof six), &size);
    for (size_t kept = 0; kept < size; kept++)
        FAILS(AF_ERR_ARG, afx_load_npy(&out, file_of("b", whole, kept)),
              kept ? "cut short" : "empty");
    cr_expect_null(out);
}

Test(npy, a_failed_save_leaves_the_old_file_and_nothing_else) {
    af_array large = make(f32, DIMS(1000), random_numbers(f32, 1000, 0, 1));
    file_of("a.npy", "old", 3);
    signal(SIGXFSZ, SIG_IGN);
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){2000, limit.rlim_max});
    af_err error = afx_save_npy("a.npy", large);
    setrlimit(RLIMIT_FSIZE, &limit);
    FAILS(AF_ERR_RUNTIME, error, "File too large");
    size_t size;
    cr_expect_str_eq((char *)contents_of("a.npy", &size), "old");
    cr_expect_eq(each_file(NULL), 1);
}
