// Array files. The fixture was written from the format's description, without libaf: an array of
// each type under the type's name, and then an empty one with an empty key.
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/forms.h"

static char folder[] = "/tmp/libaf-test-XXXXXX";
static const char path[] = "arrays.af";

static void enter_folder(void) { cr_assert(mkdtemp(folder) && !chdir(folder)); }

// Fails if a save has left a temporary file behind.
static void leave_folder(void) {
    unlink(path);
    cr_expect(!rmdir(folder));
    finish_test();
}

TestSuite(array_file, .init = enter_folder, .fini = leave_folder);

typedef struct {
    char bytes[4096];
    size_t size;
} Contents;

static Contents contents_of(const char *name) {
    Contents contents = {{0}};
    FILE *file = fopen(name, "rb");
    cr_assert(file, "%s", name);
    contents.size = fread(contents.bytes, 1, sizeof contents.bytes, file);
    fclose(file);
    return contents;
}

static void write_file(const char *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    cr_assert(file && fwrite(bytes, 1, size, file) == size && !fclose(file));
}

// The bundle runs far from the source, and says where its copy is.
static const char *fixture_path(void) {
    const char *copy = getenv("AF_TEST_ARRAY_FILE");
    return copy ? copy : FIXTURE;
}

static void expect_fixture_bytes(void) {
    Contents ours = contents_of(path), fixture = contents_of(fixture_path());
    cr_expect(ours.size == fixture.size && !memcmp(ours.bytes, fixture.bytes, ours.size));
}

static const Number *fixture_values(af_dtype type) {
    Number *values = scratch(6 * sizeof *values);
    for (int i = 1; i < 6; i++)
        values[i] = type == b8 ? 1 : is_complex_type(type) ? i - 2 * i * I : i;
    return values;
}

Test(array_file, version_1_opens) {
    EACH_TYPE (type) {
        EXPECT_ARRAY(CALL(af_read_array_index, fixture_path(), type), type, DIMS(2, 1, 3),
                     fixture_values(type), 0);
        EXPECT_ARRAY(CALL(af_read_array_key, fixture_path(), name_of(type)), type, DIMS(2, 1, 3),
                     fixture_values(type), 0);
    }
    cr_expect_eq(count_of(dims_of(CALL(af_read_array_key, fixture_path(), ""))), 0);
    int index;
    OK(af_read_array_key_check(&index, fixture_path(), "f64"));
    cr_expect_eq(index, f64);
    OK(af_read_array_key_check(&index, fixture_path(), "f6"));
    cr_expect_eq(index, -1);
    af_array out;
    FAILS(AF_ERR_INVALID_ARRAY, af_read_array_key(&out, fixture_path(), "f6"),
          "no array with the key");
    FAILS(AF_ERR_ARG, af_read_array_index(&out, fixture_path(), 15), "holds 15 arrays");
}

Test(array_file, saving_gives_the_same_bytes) {
    int index;
    for (int round = 0; round < 2; round++) {
        EACH_TYPE (type) {
            af_array a = make(type, DIMS(2, 1, 3), fixture_values(type));
            OK(af_save_array(&index, name_of(type), a, path, type || !round));
            cr_expect_eq(index, (int)type);
        }
        OK(af_save_array(&index, "", filled(f32, DIMS(0), 0), path, true));
        expect_fixture_bytes();
    }
}

Test(array_file, a_file_cut_anywhere_is_an_error) {
    Contents whole = contents_of(fixture_path());
    af_array out, a = VECTOR(f32, 1);
    int index;
    for (size_t size = 0; size < whole.size; size++) {
        write_file(whole.bytes, size);
        FAILS(AF_ERR_ARG, af_read_array_index(&out, path, 0),
              size ? "\"arrays.af\" is cut short" : "\"arrays.af\" is empty");
    }
    FAILS(AF_ERR_ARG, af_save_array(&index, "a", a, path, true), "cut short");
    FAILS(AF_ERR_ARG, af_read_array_key(&out, "missing.af", "a"), "\"missing.af\": No such file");
    FAILS(AF_ERR_ARG, af_read_array_key_check(&index, ".", "a"), "not a regular file");
    FAILS(AF_ERR_ARG, af_save_array(&index, "a", a, "missing/a.af", false), "No such file");
}

Test(array_file, lies_are_found_before_memory_is_taken) {
    const int64_t many = 1LL << 40;
    // The first entry's key length is at 5, its byte count at 12, its type at 20, its extents
    // at 21.
    const struct {
        size_t at, size;
        int64_t value, bytes;
        const char *words;
    } lies[] = {
        {0, 1, 0x89, 0, "not an array file"},
        {1, 4, -1, 0, "claims -1 arrays"},
        {1, 4, INT32_MAX, 0, "cut short"},
        {5, 4, -3, 0, "length of -3"},
        {5, 4, INT32_MAX, 0, "cut short"},
        {12, 8, 58, 0, "claims 58 bytes"},
        {20, 1, 14, 0, "type 14"},
        {21, 8, -2, 0, "negative"},
        {21, 8, 1LL << 62, 0, "too large"},
        {21, 8, many, 0, "its entry claims"},
        {21, 8, many, 12 * many + 33, "cut short"},
    };
    for (int i = 0; i < LENGTH(lies); i++) {
        Contents file = contents_of(fixture_path());
        memcpy(file.bytes + lies[i].at, &lies[i].value, lies[i].size);
        if (lies[i].bytes) memcpy(file.bytes + 12, &lies[i].bytes, sizeof lies[i].bytes);
        write_file(file.bytes, file.size);
        af_array out;
        FAILS(AF_ERR_ARG, af_read_array_key(&out, path, "f32"), lies[i].words);
    }
}

// A limit on the size of files stands in for a full disk.
Test(array_file, a_failed_save_leaves_the_old_file) {
    Contents whole = contents_of(fixture_path());
    write_file(whole.bytes, whole.size);
    af_array large = random_array(f32, DIMS(5000), 0, 1);
    struct rlimit old;
    getrlimit(RLIMIT_FSIZE, &old);
    signal(SIGXFSZ, SIG_IGN);
    for (int append = 0, index; append < 2; append++) {
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){8192, old.rlim_max});
        af_err error = af_save_array(&index, "large", large, path, append);
        setrlimit(RLIMIT_FSIZE, &old);
        FAILS(AF_ERR_RUNTIME, error, "cannot write \"arrays.af\"");
        expect_fixture_bytes();
    }
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){8192, old.rlim_max});
    af_err error = af_save_array(&(int){0}, "large", large, "new.af", true);
    setrlimit(RLIMIT_FSIZE, &old);
    FAILS(AF_ERR_RUNTIME, error, "cannot write \"new.af\"");
    cr_expect(access("new.af", F_OK));
}

static pthread_barrier_t start;

static void *append_one(void *array) {
    int index;
    pthread_barrier_wait(&start);
    return af_save_array(&index, "one", array, path, true) ? NULL : array;
}

Test(array_file, appends_that_race_to_make_the_file_all_arrive) {
    pthread_t threads[4];
    af_array a = VECTOR(f32, 7);
    pthread_barrier_init(&start, NULL, LENGTH(threads));
    for (int i = 0; i < LENGTH(threads); i++) pthread_create(&threads[i], NULL, append_one, a);
    for (int i = 0; i < LENGTH(threads); i++) {
        void *saved;
        cr_expect(!pthread_join(threads[i], &saved) && saved);
    }
    EXPECT_VECTOR(CALL(af_read_array_index, path, LENGTH(threads) - 1), f32, 7);
}

Test(array_file, an_interrupted_append_is_ignored) {
    Contents whole = contents_of(fixture_path());
    write_file(whole.bytes, whole.size + 100);
    int index;
    OK(af_save_array(&index, "next", VECTOR(f32, 7), path, true));
    EXPECT_VECTOR(CALL(af_read_array_index, path, index), f32, 7);
    cr_expect_eq(contents_of(path).size, whole.size + 53);
}

Test(array_file, replacing_keeps_links_and_permissions) {
    write_file("old", 3);
    cr_assert(!chmod(path, 0640) && !symlink(path, "link"));
    int index;
    OK(af_save_array(&index, "a", VECTOR(f32, 7), "link", false));
    EXPECT_VECTOR(CALL(af_read_array_key, path, "a"), f32, 7);
    struct stat status;
    cr_expect(!stat(path, &status) && (status.st_mode & 0777) == 0640);
    unlink("link");
}

static af_err save_and_read(af_array *out, const af_array *in) {
    int index;
    af_err error = af_save_array(&index, "a", in[0], path, true);
    return error ? error : af_read_array_index(out, path, index);
}

Test(array_file, takes_every_form_of_array) {
    check_forms(&(FormCase){"save_array", save_and_read, {SOME(f32, 9, 5)}}, 1);
}
