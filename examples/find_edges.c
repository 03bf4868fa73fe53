// Loads a picture, finds its edges and saves them: find_edges IN OUT [LOW HIGH]
#include <arrayfire.h>
#include <stdio.h>
#include <stdlib.h>

static void check(af_err error) {
    if (error == AF_SUCCESS) return;
    char *message;
    af_get_last_error(&message, NULL);
    fprintf(stderr, "%s\n", message);
    af_free_host(message);
    exit(1);
}

int main(int count, char **arguments) {
    if (count != 3 && count != 5) {
        fprintf(stderr, "usage: find_edges IN OUT [LOW HIGH]\n"
                        "LOW and HIGH are thresholds from 0 to 1; without them they are found.\n");
        return 2;
    }
    bool manual = count == 5;
    float low = manual ? strtof(arguments[3], NULL) : 0.5F;
    float high = manual ? strtof(arguments[4], NULL) : 0;

    afx_scope scope;
    check(afx_scope_begin(&scope, "edges", NULL));
    check(afx_scope_own_arrays(scope));
    af_array picture, edges;
    check(af_load_image(&picture, arguments[1], false));
    check(af_canny(&edges, picture,
                   manual ? AF_CANNY_THRESHOLD_MANUAL : AF_CANNY_THRESHOLD_AUTO_OTSU, low, high, 3,
                   false));
    check(af_save_image(arguments[2], edges));

    double found;
    dim_t pixels;
    check(af_count_all(&found, NULL, edges));
    check(af_get_elements(&pixels, edges));
    printf("%.0f of %lld pixels are edges; wrote %s\n", found, pixels, arguments[2]);
    check(afx_scope_end(scope));
    return 0;
}
