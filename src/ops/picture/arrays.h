// Turning pictures into arrays of rows, columns and channels, and back.
#pragma once

#include "backend/common/array/array.h"
#include "ops/picture/formats.h"

// Fills coding->bytes from the file, until the call ends.
void picture_read_file(Coding *coding, const char *filename);

// The picture in coding->bytes, perhaps as a view, with any pages along dimension 3.
Array *picture_decode(Coding *coding);

// These three take what picture_decode has given.

// Grey with alpha becomes RGBA; all else stays.
Array *picture_as_native(const Coding *coding, Array *a);

// As f32, with three or four channels, or with one.
Array *picture_as_colour(const Coding *coding, Array *a);
Array *picture_as_grey(const Coding *coding, Array *a);

// As u8. The greatest value tells whether white is 1, 255 or 65535.
Array *picture_as_bytes(Call *call, Array *a);

// Fills coding->picture, if the format can hold the array.
void picture_stage(Coding *coding, const Format *format, Array *a);

// In the format that the name's ending asks for.
void picture_save_file(Coding *coding, const char *filename, Array *a);
