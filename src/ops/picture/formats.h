// The formats of picture files: telling them apart, and choosing their codecs.
#pragma once

#include "ops/picture/codec.h"

typedef struct Format Format;

enum { SIGNATURE_BYTES = 16 };

// Whether PNG, JPEG and TIFF were built.
bool formats_are_complete(void);

// Whether its decoder can read from coding->source, and so only what it needs of a file.
bool format_seeks(const Format *format);

// Both give null if there is none, which format_accepts reports.
const Format *format_of_name(const char *path);
const Format *format_of_code(af_image_format code);

// The format of a file that starts with these bytes. Fails the call unless it can be read.
const Format *format_of_contents(Coding *coding);

// Fills coding->picture from coding->bytes.
void format_decode(Coding *coding);

// Fails the call unless the format can hold coding->picture, whose pixels need not be there yet.
bool format_accepts(const Format *format, Coding *coding);

// Writes coding->picture, which it may spoil, to coding->stream.
void format_encode(const Format *format, Coding *coding);
