// Files of named arrays.
#include "ops/core/array_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/output.h"
#include "ops/core/file.h"
#include "ops/core/layout.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the format is little-endian");

enum { VERSION = 1, CHUNK_BYTES = 16 << 20 };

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
    const char *path;
    FILE *stream;
    int64_t size, position;
    int count;
} Reader;

typedef struct {
    int index; // -1 for none
    EntryHeader header;
    int64_t data; // its position in the file
} Entry;

static void close_stream(void *stream) { fclose(stream); }

// A child that was forked meanwhile shares the descriptor, so closing alone may not unlock it.
static void unlock_stream(void *stream) { flock(fileno(stream), LOCK_UN); }

// The lock keeps appends apart from each other and from readers. Without O_NONBLOCK, opening a pipe
// would wait for its other end.
static Reader open_file(Call *call, const char *path, bool appending) {
    Reader reader = {path};
    if (call->error) return reader;
    int mark = call_mark(call), access = appending ? O_RDWR | O_CREAT : O_RDONLY;
    int descriptor = (int)TEMP_FAILURE_RETRY(open(path, access | O_CLOEXEC | O_NONBLOCK, 0666));
    reader.stream = descriptor < 0 ? NULL : fdopen(descriptor, "rb");
    if (!reader.stream) {
        file_fail(call, "open", path);
        if (descriptor >= 0) close(descriptor);
        return reader;
    }
    if (!call_own(call, reader.stream, close_stream)) return reader;
    TEMP_FAILURE_RETRY(flock(descriptor, appending ? LOCK_EX : LOCK_SH));
    call_own(call, reader.stream, unlock_stream);
    struct stat status = {0}, named = {0};
    CHECK(call, !fstat(descriptor, &status) && S_ISREG(status.st_mode), AF_ERR_ARG,
          "\"%s\" is not a regular file", path);
    reader.size = status.st_size;
    if (call->error || !appending || status.st_nlink) return reader;
    if (!stat(path, &named) && named.st_ino == status.st_ino) return reader;
    call_unwind(call, mark); // it was removed or replaced during the wait for the lock
    return open_file(call, path, appending);
}

static bool has_bytes(Call *call, const Reader *reader, int64_t bytes) {
    return REQUIRE(call, bytes <= reader->size - reader->position, AF_ERR_ARG,
                   "\"%s\" is cut short or damaged: it ends at byte %lld, but claims %lld more "
                   "after byte %lld",
                   reader->path, (long long)reader->size, (long long)bytes,
                   (long long)reader->position);
}

// Skips the bytes where `to` is null.
static bool read_bytes(Call *call, Reader *reader, void *to, int64_t bytes) {
    if (!has_bytes(call, reader, bytes)) return false;
    reader->position += bytes;
    errno = 0;
    bool done = to ? file_read(reader->stream, to, (size_t)bytes) == (size_t)bytes
                   : !fseeko(reader->stream, reader->position, SEEK_SET);
    return done || file_fail(call, "read", reader->path);
}

// Gives whether the next entry's key is `wanted`, which may be null.
static bool read_key(Call *call, Reader *reader, int index, const char *wanted) {
    int32_t length = 0;
    read_bytes(call, reader, &length, sizeof length);
    CHECK(call, length >= 0, AF_ERR_ARG,
          "\"%s\" is damaged: the key of array %d has a length of %d", reader->path, index, length);
    int mark = call_mark(call);
    char *key = wanted && strlen(wanted) == (size_t)length ? call_scratch(call, length) : NULL;
    bool same = read_bytes(call, reader, key, length) && key && !memcmp(key, wanted, length);
    call_unwind(call, mark);
    return same;
}

// Checks the next entry's header, and passes over its data.
static Entry read_entry(Call *call, Reader *reader, int index) {
    Entry entry = {index};
    read_bytes(call, reader, &entry.header, sizeof entry.header);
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
    read_bytes(call, reader, NULL, bytes);
    return entry;
}

// Checks the whole file, and finds the first entry with the key or the index. Leaves the reader
// after the last entry.
static Entry survey(Call *call, Reader *reader, const char *key, int64_t index) {
    FileHeader header = {0};
    CHECK(call, reader->size, AF_ERR_ARG, "\"%s\" is empty", reader->path);
    read_bytes(call, reader, &header, sizeof header);
    CHECK(call, header.version == VERSION, AF_ERR_ARG,
          "\"%s\" is not an array file: it starts with %d, and the only version is %d",
          reader->path, header.version, VERSION);
    CHECK(call, header.count >= 0, AF_ERR_ARG, "\"%s\" is damaged: it claims %d arrays",
          reader->path, header.count);
    reader->count = header.count;
    Entry found = {-1};
    for (int i = 0; i < reader->count && !call->error; i++) {
        bool wanted = read_key(call, reader, i, key) || i == index;
        Entry entry = read_entry(call, reader, i);
        if (wanted && found.index < 0) found = entry;
    }
    return found;
}

static Array *read_array(Call *call, Reader *reader, Entry entry) {
    if (call->error) return array_failed();
    Array *a = array_allocate(call, entry.header.type, entry.header.dims);
    size_t bytes = array_bytes(a);
    void *chunk = call_scratch(call, MINIMUM(bytes, CHUNK_BYTES));
    reader->position = 0;
    read_bytes(call, reader, NULL, entry.data);
    for (size_t done = 0; done < bytes; done += CHUNK_BYTES) {
        size_t size = MINIMUM(bytes - done, CHUNK_BYTES);
        if (!read_bytes(call, reader, chunk, (int64_t)size)) break;
        backend_write(call, a->layout.buffer->memory, done, chunk, size);
    }
    return a;
}

Array *array_file_read_index(Call *call, const char *path, unsigned index) {
    Reader reader = open_file(call, path, false);
    Entry entry = survey(call, &reader, NULL, index);
    CHECK(call, entry.index >= 0, AF_ERR_ARG, "index is %u, but \"%s\" holds %d arrays", index,
          path, reader.count);
    return read_array(call, &reader, entry);
}

Array *array_file_read_key(Call *call, const char *path, const char *key) {
    Reader reader = open_file(call, path, false);
    Entry entry = survey(call, &reader, key, -1);
    CHECK(call, entry.index >= 0, AF_ERR_INVALID_ARRAY, "\"%s\" has no array with the key \"%s\"",
          path, key);
    return read_array(call, &reader, entry);
}

int array_file_find(Call *call, const char *path, const char *key) {
    Reader reader = open_file(call, path, false);
    return survey(call, &reader, key, -1).index;
}

// Writes go straight to the descriptor, so that none is left in a buffer after a failure.
static void write_bytes(Call *call, int descriptor, const char *path, const void *from,
                        size_t bytes) {
    if (!call->error && !write_fully(descriptor, from, bytes)) file_fail(call, "write", path);
}

static void write_entry(Call *call, int descriptor, const char *path, const char *key, Array *a) {
    int32_t length = (int32_t)strlen(key);
    size_t bytes = array_bytes(a), start = (size_t)(a->layout.offset * type_size(a->type));
    EntryHeader header = {(int64_t)bytes + DESCRIPTION_BYTES, (uint8_t)a->type, a->dims};
    write_bytes(call, descriptor, path, &length, sizeof length);
    write_bytes(call, descriptor, path, key, (size_t)length);
    write_bytes(call, descriptor, path, &header, sizeof header);
    void *chunk = call_scratch(call, MINIMUM(bytes, CHUNK_BYTES));
    for (size_t done = 0; done < bytes && !call->error; done += CHUNK_BYTES) {
        size_t size = MINIMUM(bytes - done, CHUNK_BYTES);
        backend_read(call, chunk, a->layout.buffer->memory, start + done, size);
        write_bytes(call, descriptor, path, chunk, size);
    }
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
    Reader reader = open_file(call, path, true);
    if (reader.size) survey(call, &reader, NULL, -1);
    if (!REQUIRE(call, reader.count < INT32_MAX, AF_ERR_SIZE, "\"%s\" is full", path)) return 0;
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
    write_bytes(call, descriptor, path, &(FileHeader){VERSION, reader.count + 1},
                sizeof(FileHeader));
    if (call->error && !cut(descriptor, reader.position)) file_fail(call, "restore", path);
    if (call->error && is_new && !reader.size) unlink(path);
    return reader.count;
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
