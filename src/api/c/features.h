// The handles by which the user holds lists of features.
#pragma once

#include "api/c/results.h"

// Ends the call like call_return, with a handle to the features of a table. Unless `descriptors` is
// null, they get a handle in *described too.
af_err call_return_features(Call *call, af_features *out, Array *table, af_array *described,
                            Array *descriptors);
