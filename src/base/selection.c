// The backends' names, and which of them AF_BACKEND asks for.
#include "base/selection.h"

#include "base/environment.h"
#include "base/message.h"

const BackendName backend_names[BACKEND_COUNT] = {
    {AF_BACKEND_CUDA, "cuda", "CUDA"},
    {AF_BACKEND_OPENCL, "opencl", "OpenCL"},
    {AF_BACKEND_CPU, "cpu", "CPU"},
};

int backend_position(af_backend id) {
    for (int i = 0; i < BACKEND_COUNT; i++) {
        if (backend_names[i].id == id) return i;
    }
    return -1;
}

bool selection_lists(const Selection *selection, int position) {
    for (int i = 0; i < selection->count; i++) {
        if (selection->positions[i] == position) return true;
    }
    return false;
}

af_err selection_read(const char *function, Selection *selection) {
    *selection = (Selection){0};
    const char *word = environment_text("AF_BACKEND");
    for (size_t length; word && (length = list_next_word(&word)); word += length) {
        int position = 0;
        while (!word_equals(word, length, backend_names[position].name)) {
            if (++position < BACKEND_COUNT) continue;
            return message_set(AF_ERR_ARG, function,
                               "AF_BACKEND names \"%.*s\", which is not a backend; use cpu, opencl "
                               "or cuda, or a list of them such as cuda,cpu",
                               (int)length, word);
        }
        if (!selection_lists(selection, position)) {
            selection->positions[selection->count++] = position;
        }
    }
    return AF_SUCCESS;
}
