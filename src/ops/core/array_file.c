// Files of named arrays.
#include "ops/core/array_file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ops/core/array_stream.h"
#include "ops/core/file.h"
#include "ops/core/layout.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the format is little-endian");

enum { VERSION = 1 };

typedef struct __attribute__((packed)) {
    uint8_t version;
    int32_t count;
} FileHeader;

// What lies between an entry's key and its data.
typedef struct __attribute__((packed)) {
    int64_t bytes; // of the rest of the entry
    uint8_t type;
    Shape dims;
} EntryHeader;

enum { DESCRIPTION_BYTES = sizeof(EntryHeader) - sizeof(int64_t) };

typedef struct {
    int index; // -1 for none
    EntryHeader header;
    int64_t data; // its position in the file
    int count;    // of all the file's entries
} Entry;

// Gives whether the next entry's key is `wanted`, which may be null.
static bool read_key(Call *call, Reader *reader, int index, const char *wanted) {
    int32_t length = 0;
    reader_bytes(call, reader, &length, sizeof length);
    CHECK(call, length >= 0, AF_ERR_ARG,
          "\"%s\" is damaged: the key of array %d has a length of %d", reader->path, index, length);
    int mark = call_mark(call);
    char *key = wanted && strlen(wanted) == (size_t)length ? call_scratch(call, length) : NULL;
    bool same = reader_bytes(call, reader, key, length) && key && !memcmp(key, wanted, length);
    call_unwind(call, mark);
    return same;
}

// Checks the next entry's header, and passes over its data.
static Entry read_entry(Call *call, Reader *reader, int index) {
    Entry entry = {index};
    reader_bytes(call, reader, &entry.header, sizeof entry.header);
    af_dtype type = entry.header.type;
    Shape dims = entry.header.dims;
    CHECK(call, type_is_valid(type), AF_ERR_ARG,
          "\"%s\" is damaged: array %d has the type %d, which is not an af_dtype", reader->path,
          index, type);
    if (!REQUIRE(call, shape_fits(dims), AF_ERR_ARG,
                 "\"%s\" is damaged: array %d is %s, which is negative or too large", reader->path,
                 index, shape_phrase(dims).text)) {
        return entry;
    }
    int64_t bytes = shape_elements(dims) * type_size(type);
    CHECK(call, entry.header.bytes == bytes + DESCRIPTION_BYTES, AF_ERR_ARG,
          "\"%s\" is damaged: array %d is %s %s, but its entry claims %lld bytes", reader->path,
          index, shape_phrase(dims).text, type_name(type), (long long)entry.header.bytes);
    entry.data = reader->position;
    reader_bytes(call, reader, NULL, bytes);
    return entry;
}

// Checks the whole file, and finds the first entry with the key or the index. Leaves the reader
// after the last entry.
static Entry survey(Call *call, Reader *reader, const char *key, int64_t index) {
    FileHeader header = {0};
    CHECK(call, reader->size, AF_ERR_ARG, "\"%s\" is empty", reader->path);
    reader_bytes(call, reader, &header, sizeof header);
    CHECK(call, header.version == VERSION, AF_ERR_ARG,
          "\"%s\" is not an array file: it starts with %d, and the only version is %d",
          reader->path, header.version, VERSION);
    CHECK(call, header.count >= 0, AF_ERR_ARG, "\"%s\" is damaged: it claims %d arrays",
          reader->path, header.count);
    Entry found = {-1};
    for (int i = 0; i < header.count && !call->error; i++) {
        bool wanted = read_key(call, reader, i, key) || i == index;
        Entry entry = read_entry(call, reader, i);
        if (wanted && found.index < 0) found = entry;
    }
    found.count = header.count;
    return found;
}

static Array *read_array(Call *call, Reader *reader, Entry entry) {
    reader->position = 0;
    reader_bytes(call, reader, NULL, entry.data);
    return reader_array(call, reader, entry.header.type, entry.header.dims, false);
}

Array *array_file_read_index(Call *call, const char *path, unsigned index) {
    Reader reader = reader_open(call, path, false);
    Entry entry = survey(call, &reader, NULL, index);
    CHECK(call, entry.index >= 0, AF_ERR_ARG, "index is %u, but \"%s\" holds %d arrays", index,
          path, entry.count);
    return read_array(call, &reader, entry);
}

Array *array_file_read_key(Call *call, const char *path, const char *key) {
    Reader reader = reader_open(call, path, false);
    Entry entry = survey(call, &reader, key, -1);
    CHECK(call, entry.index >= 0, AF_ERR_INVALID_ARRAY, "\"%s\" has no array with the key \"%s\"",
          path, key);
    return read_array(call, &reader, entry);
}

int array_file_find(Call *call, const char *path, const char *key) {
    Reader reader = reader_open(call, path, false);
    return survey(call, &reader, key, -1).index;
}

static void write_entry(Call *call, int descriptor, const char *path, const char *key, Array *a) {
    int32_t length = (int32_t)strlen(key);
    EntryHeader header = {(int64_t)array_bytes(a) + DESCRIPTION_BYTES, (uint8_t)a->type, a->dims};
    write_bytes(call, descriptor, path, &length, sizeof length);
    write_bytes(call, descriptor, path, key, (size_t)length);
    write_bytes(call, descriptor, path, &header, sizeof header);
    write_elements(call, descriptor, path, a);
}

static void save_new(Call *call, const char *path, const char *key, Array *a) {
    Replacement *replacement = replacement_start(call, path);
    if (!replacement) return;
    int descriptor = replacement_descriptor(replacement);
    write_bytes(call, descriptor, path, &(FileHeader){VERSION, 1}, sizeof(FileHeader));
    write_entry(call, descriptor, path, key, a);
    replacement_finish(call, replacement);
}

static bool cut(int descriptor, int64_t bytes) {
    return !TEMP_FAILURE_RETRY(ftruncate(descriptor, bytes));
}

// The count changes only once the entry is on the disk, so that a crash leaves the old arrays and
// some bytes after them, which readers ignore and the next append drops. Gives the entry's index.
static int save_appended(Call *call, const char *path, const char *key, Array *a) {
    struct stat status;
    bool is_new = lstat(path, &status);
    Reader reader = reader_open(call, path, true);
    int count = reader.size ? survey(call, &reader, NULL, -1).count : 0;
    if (!REQUIRE(call, count < INT32_MAX, AF_ERR_SIZE, "\"%s\" is full", path)) return 0;
    int descriptor = fileno(reader.stream);
    if (!cut(descriptor, reader.position) || lseek(descriptor, 0, SEEK_END) < 0) {
        file_fail(call, "write", path);
    }
    if (!reader.size)
        write_bytes(call, descriptor, path, &(FileHeader){VERSION}, sizeof(FileHeader));
    write_entry(call, descriptor, path, key, a);
    if (!call->error &&
        (TEMP_FAILURE_RETRY(fdatasync(descriptor)) || lseek(descriptor, 0, SEEK_SET)))
        file_fail(call, "write", path);
    write_bytes(call, descriptor, path, &(FileHeader){VERSION, count + 1}, sizeof(FileHeader));
    if (call->error && !cut(descriptor, reader.position)) file_fail(call, "restore", path);
    if (call->error && is_new && !reader.size) unlink(path);
    return count;
}

int array_file_save(Call *call, const char *path, const char *key, Array *a, bool append) {
    a = contiguous(call, a);
    struct stat status;
    if (!call->error && append && (stat(path, &status) || S_ISREG(status.st_mode))) {
        return save_appended(call, path, key, a);
    }
    save_new(call, path, key, a);
    return 0;
}
