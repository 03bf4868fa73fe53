// Moving bytes and arrays from and to files, a piece at a time.
#include "ops/core/array_stream.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/output.h"
#include "ops/core/file.h"
#include "ops/core/layout.h"

static void close_stream(void *stream) { fclose(stream); }

// A child that was forked meanwhile shares the descriptor, so closing alone may not unlock it.
static void unlock_stream(void *stream) { flock(fileno(stream), LOCK_UN); }

// The lock keeps appends apart from each other and from readers. Without O_NONBLOCK, opening a pipe
// would wait for its other end.
Reader reader_open(Call *call, const char *path, bool appending) {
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
    return reader_open(call, path, appending);
}

bool reader_has(Call *call, const Reader *reader, int64_t bytes) {
    return REQUIRE(call, bytes <= reader->size - reader->position, AF_ERR_ARG,
                   "\"%s\" is cut short or damaged: it ends at byte %lld, but claims %lld more "
                   "after byte %lld",
                   reader->path, (long long)reader->size, (long long)bytes,
                   (long long)reader->position);
}

bool reader_bytes(Call *call, Reader *reader, void *to, int64_t bytes) {
    if (!reader_has(call, reader, bytes)) return false;
    reader->position += bytes;
    errno = 0;
    bool done = to ? file_read(reader->stream, to, (size_t)bytes) == (size_t)bytes
                   : !fseeko(reader->stream, reader->position, SEEK_SET);
    return done || file_fail(call, "read", reader->path);
}

// Where a transfer waits for nothing, a piece is small enough to stay in the cache.
static size_t piece_bytes(const Array *a) {
    return MINIMUM(array_bytes(a), (size_t)(backend_tuning.free_reads ? 256 << 10 : 16 << 20));
}

static void swap_bytes(void *words, size_t bytes, int size) {
    uint16_t *shorts = words;
    uint32_t *ints = words;
    uint64_t *longs = words;
    for (size_t i = 0; size == 2 && i < bytes / 2; i++) shorts[i] = __builtin_bswap16(shorts[i]);
    for (size_t i = 0; size == 4 && i < bytes / 4; i++) ints[i] = __builtin_bswap32(ints[i]);
    for (size_t i = 0; size == 8 && i < bytes / 8; i++) longs[i] = __builtin_bswap64(longs[i]);
}

Array *reader_array(Call *call, Reader *reader, af_dtype type, Shape dims, bool swapped) {
    if (call->error) return array_failed();
    Array *a = array_allocate(call, type, dims);
    int mark = call_mark(call);
    size_t bytes = array_bytes(a), most = piece_bytes(a);
    void *piece = call_scratch(call, most);
    for (size_t done = 0; done < bytes; done += most) {
        size_t size = MINIMUM(bytes - done, most);
        if (!reader_bytes(call, reader, piece, (int64_t)size)) break;
        if (swapped) swap_bytes(piece, size, type_size(type_real(type)));
        backend_write(call, a->layout.buffer->memory, done, piece, size);
    }
    call_unwind(call, mark);
    return call->error ? array_failed() : a;
}

void write_bytes(Call *call, int descriptor, const char *path, const void *from, size_t bytes) {
    if (!call->error && !write_fully(descriptor, from, bytes)) file_fail(call, "write", path);
}

void write_elements(Call *call, int descriptor, const char *path, const Array *a) {
    size_t bytes = array_bytes(a), most = piece_bytes(a);
    size_t start = (size_t)(a->layout.offset * type_size(a->type));
    void *piece = call_scratch(call, most);
    for (size_t done = 0; done < bytes && !call->error; done += most) {
        size_t size = MINIMUM(bytes - done, most);
        backend_read(call, piece, a->layout.buffer->memory, start + done, size);
        write_bytes(call, descriptor, path, piece, size);
    }
}
