// The figures by which shared code suits itself to a backend. They bear on speed, never on meaning.
#pragma once

#include <af/defines.h>

typedef struct {
    // Expressions

    // The room for a program's layouts and constants: see LAYOUT_ARGUMENT_BYTES.
    int argument_bytes;
    // From this size a result is written over an input that ends with it, which spares fetching
    // the output's memory; 0 for never.
    size_t overwrite_bytes;
    // From so many elements, a program loads a much smaller operand that it could work out from
    // constants and positions alone; 0 for never.
    dim_t table_elements;
    // The longest line that a program may fold with the OP_LINE_ instructions; 0 for none.
    dim_t line_elements;
} Tuning;

extern const Tuning backend_tuning;
