// NumPy's .npy files: a signature, a version, a Python dictionary as text, and the elements.
#include "ops/core/npy.h"

#include <string.h>

#include "ops/core/array_stream.h"
#include "ops/core/elementwise.h"
#include "ops/core/file.h"
#include "ops/core/layout.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "'<' is taken for the host's order");

#define SIGNATURE "\x93NUMPY"

enum {
    SIGNATURE_BYTES = sizeof SIGNATURE - 1,
    LONGEST_DICTIONARY = 1 << 16, // only records need more, and they show themselves sooner
    ALIGNMENT = 64,               // of the elements
};

typedef struct {
    af_dtype type;
    bool swapped, fortran_order;
    Shape dims;
} Header;

// NumPy's name for the type, without its byte order: "f4".
static Phrase type_code(af_dtype type) {
    char kind = type_is(type, KIND_BOOLEAN)    ? 'b'
                : type_is(type, KIND_SIGNED)   ? 'i'
                : type_is(type, KIND_UNSIGNED) ? 'u'
                : type_is(type, KIND_FLOAT)    ? 'f'
                                               : 'c';
    Phrase code;
    snprintf(code.text, sizeof code.text, "%c%d", kind, type_size(type));
    return code;
}

// The header

typedef struct {
    Call *call;
    const char *path;
    const char *next; // in text that has a terminator
} Parser;

static bool expect(const Parser *parser, bool found, const char *what) {
    return REQUIRE(parser->call, found, AF_ERR_ARG, "\"%s\" is damaged: its header lacks %s",
                   parser->path, what);
}

// Passes over any blanks, and over the token if that comes next.
static bool accept(Parser *parser, const char *token) {
    parser->next += strspn(parser->next, " \t\r\n");
    bool found = !strncmp(parser->next, token, strlen(token));
    if (found) parser->next += strlen(token);
    return found;
}

// As much of it as a message can show.
static Phrase parse_string(Parser *parser, const char *what) {
    Phrase string = {{0}};
    if (!expect(parser, accept(parser, "'") || accept(parser, "\""), what)) return string;
    const char *end = strchr(parser->next, parser->next[-1]);
    if (!expect(parser, end, "a closing quote")) return string;
    for (size_t i = 0; parser->next + i < end && i + 1 < sizeof string.text; i++)
        string.text[i] = parser->next[i] >= ' ' && parser->next[i] <= '~' ? parser->next[i] : '?';
    parser->next = end + 1;
    return string;
}

static void parse_type(Parser *parser, Header *header) {
    CHECK(parser->call, !accept(parser, "[") && !accept(parser, "("), AF_ERR_TYPE,
          "\"%s\" holds records; save each field as an array of its own", parser->path);
    Phrase given = parse_string(parser, "a type after 'descr'");
    const char *code = given.text + (*given.text && strchr("<>|=", *given.text));
    header->swapped = *given.text == '>';
    for (header->type = 0; type_is_valid(header->type); header->type++) {
        if (!strcmp(code, type_code(header->type).text)) return;
    }
    header->type = f32;
    const char *things = *code == 'O'                   ? "Python objects"
                         : *code == 'V'                 ? "records"
                         : *code == 'U' || *code == 'S' ? "strings"
                         : *code == 'M' || *code == 'm' ? "dates or times"
                                                        : "elements";
    call_fail(parser->call, AF_ERR_TYPE, "\"%s\" holds %s of the type '%s', which no af_dtype is",
              parser->path, things, given.text);
}

static void parse_order(Parser *parser, Header *header) {
    header->fortran_order = accept(parser, "True");
    expect(parser, header->fortran_order || accept(parser, "False"),
           "True or False after 'fortran_order'");
}

// Saturates.
static dim_t parse_extent(Parser *parser) {
    size_t digits = strspn(parser->next, "0123456789");
    expect(parser, digits, "an extent of 0 or more in 'shape'");
    dim_t extent = 0;
    for (; digits--; parser->next++)
        extent = extent > INT64_MAX / 10 - 1 ? INT64_MAX : 10 * extent + (*parser->next - '0');
    accept(parser, "L"); // from Python 2
    return extent;
}

static void parse_shape(Parser *parser, Header *header) {
    int rank = 0;
    header->dims = shape_column(1);
    expect(parser, accept(parser, "("), "a tuple after 'shape'");
    while (!parser->call->error && !accept(parser, ")")) {
        dim_t extent = parse_extent(parser);
        if (rank++ < AF_MAX_DIMS) header->dims.n[rank - 1] = extent;
        expect(parser, accept(parser, ",") || *parser->next == ')', "the end of 'shape'");
    }
    CHECK(parser->call, rank <= AF_MAX_DIMS, AF_ERR_SIZE,
          "\"%s\" has %d dimensions; an array has at most 4", parser->path, rank);
    CHECK(parser->call, shape_fits(header->dims), AF_ERR_ARG,
          "\"%s\" is damaged: its shape is too large", parser->path);
}

static Header parse_dictionary(Parser *parser) {
    static const struct {
        const char *key;
        void (*parse)(Parser *, Header *);
    } entries[] = {{"descr", parse_type}, {"fortran_order", parse_order}, {"shape", parse_shape}};
    Header header = {0};
    bool seen[COUNT_OF(entries)] = {false};
    expect(parser, accept(parser, "{"), "a dictionary");
    while (!parser->call->error && !accept(parser, "}")) {
        Phrase key = parse_string(parser, "a key or the closing brace");
        int i = 0;
        while (i < COUNT_OF(entries) && strcmp(key.text, entries[i].key) != 0) i++;
        CHECK(parser->call, i < COUNT_OF(entries), AF_ERR_ARG,
              "\"%s\" is damaged: its header has the unknown key '%s'", parser->path, key.text);
        if (!expect(parser, accept(parser, ":"), "a colon")) break;
        entries[i].parse(parser, &header);
        seen[i] = true;
        expect(parser, accept(parser, ",") || *parser->next == '}', "a comma or the closing brace");
    }
    for (int i = 0; i < COUNT_OF(entries); i++) expect(parser, seen[i], entries[i].key);
    // A length that is too great would otherwise shift every element in silence.
    expect(parser, accept(parser, "") && !*parser->next, "an end after its dictionary");
    return header;
}

// Leaves the reader at the elements.
static Header read_header(Call *call, Reader *reader) {
    const char *path = reader->path;
    uint8_t start[SIGNATURE_BYTES + 2] = {0};
    CHECK(call, reader->size, AF_ERR_ARG, "\"%s\" is empty", path);
    reader_bytes(call, reader, start, MINIMUM(reader->size, SIGNATURE_BYTES));
    CHECK(call, memcmp(start, "PK", 2) != 0, AF_ERR_ARG,
          "\"%s\" is a zip archive, such as an .npz file; unpack it to get its .npy files", path);
    CHECK(call, !memcmp(start, SIGNATURE, (size_t)reader->position), AF_ERR_ARG,
          "\"%s\" is not an .npy file: it does not start with NumPy's signature", path);
    reader_bytes(call, reader, start + SIGNATURE_BYTES, 2);
    int major = start[SIGNATURE_BYTES], minor = start[SIGNATURE_BYTES + 1];
    CHECK(call, major >= 1 && major <= 3 && !minor, AF_ERR_NOT_SUPPORTED,
          "\"%s\" has version %d.%d of the .npy format; only 1.0, 2.0 and 3.0 are known", path,
          major, minor);
    uint32_t length = 0;
    reader_bytes(call, reader, &length, major == 1 ? 2 : 4);
    reader_has(call, reader, length);
    uint32_t kept = MINIMUM(length, LONGEST_DICTIONARY);
    char *text = call_scratch(call, kept + 1);
    if (!reader_bytes(call, reader, text, kept)) return (Header){0};
    text[kept] = 0;
    Parser parser = {call, path, text};
    Header header = parse_dictionary(&parser);
    expect(&parser, parser.next == text + kept, "an end after its dictionary");
    reader_bytes(call, reader, NULL, length - kept);
    return header;
}

// Loading

// A slab of rows at a time is turned into place, so the whole is never held twice, unless it has
// only a few rows.
static Array *read_row_major(Call *call, Reader *reader, Header header) {
    enum { SHORTEST_RUN = 256 }; // bytes down a column
    dim_t slab_bytes = backend_tuning.free_reads ? 1 << 20 : 16 << 20;
    Shape dims = header.dims;
    int first = 0;
    while (dims.n[first] == 1) first++;
    dim_t size = type_size(header.type), total = dims.n[first];
    dim_t run = SHORTEST_RUN / size;
    dim_t rows = ROUND_UP(DIVIDE_UP(slab_bytes / size, shape_above(dims, first)), run);
    Array *a = array_allocate(call, header.type, dims);
    for (dim_t row = 0; row < total && !call->error; row += rows) {
        int mark = call_mark(call);
        dims.n[first] = MINIMUM(rows, total - row);
        Shape reversed = shape_of(dims.n[3], dims.n[2], dims.n[1], dims.n[0]);
        Array *slab = reader_array(call, reader, header.type, reversed, header.swapped);
        write_into(call, slice(call, a, first, row, dims.n[first], 1),
                   permute(call, slab, (const int[]){3, 2, 1, 0}));
        call_unwind(call, mark);
    }
    return a;
}

// Bytes after the elements are ignored, as by NumPy, which can save several arrays to one file.
Array *npy_load(Call *call, const char *path) {
    Reader reader = reader_open(call, path, false);
    Header header = read_header(call, &reader);
    if (call->error) return array_failed();
    dim_t count = shape_elements(header.dims);
    if (!reader_has(call, &reader, count * type_size(header.type))) return array_failed();
    if (header.fortran_order || !count || shape_is_line(header.dims))
        return reader_array(call, &reader, header.type, header.dims, header.swapped);
    return read_row_major(call, &reader, header);
}

// Saving

// Version 1.0, which has room for any array of ours.
static void write_header(Call *call, int descriptor, const char *path, const Array *a) {
    enum { START = SIGNATURE_BYTES + 4 };
    char text[4 * ALIGNMENT] = SIGNATURE "\1";
    int rank = AF_MAX_DIMS, length = START;
    while (rank > 1 && a->dims.n[rank - 1] == 1) rank--;
    length += sprintf(text + length, "{'descr': '%c%s', 'fortran_order': %s, 'shape': (",
                      type_size(a->type) == 1 ? '|' : '<', type_code(a->type).text,
                      shape_is_line(a->dims) ? "False" : "True");
    for (int d = 0; d < rank; d++)
        length += sprintf(text + length, d ? ", %lld" : "%lld", a->dims.n[d]);
    length += sprintf(text + length, "%s), }", rank == 1 ? "," : "");
    int padded = ROUND_UP(length + 1, ALIGNMENT);
    memset(text + length, ' ', (size_t)(padded - length));
    text[padded - 1] = '\n';
    text[SIGNATURE_BYTES + 2] = (char)(padded - START);
    write_bytes(call, descriptor, path, text, (size_t)padded);
}

void npy_save(Call *call, const char *path, Array *a) {
    // An element of b8 may be any byte, but NumPy's must be 0 or 1.
    if (a->type == b8) a = binary(call, OP_UNEQUAL, a, number(call, a, 0));
    a = contiguous(call, a);
    Replacement *replacement = replacement_start(call, path);
    if (!replacement) return;
    write_header(call, replacement_descriptor(replacement), path, a);
    write_elements(call, replacement_descriptor(replacement), path, a);
    replacement_finish(call, replacement);
}
