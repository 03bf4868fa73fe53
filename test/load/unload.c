// Opens libaf, computes on all threads and closes it, several times: load_unload LIBRARY.
#include <arrayfire.h>
#include <dlfcn.h>
#include <pthread.h>

#define AF(function) ((__typeof__(&(function)))dlsym(library, #function))

// The thread ends after the library is closed, with a message of the library's still to free.
static void *use(void *path) {
    void *library = dlopen(path, RTLD_NOW);
    af_array ones;
    double total = 0;
    bool right = library && !AF(af_constant)(&ones, 1, 1, &(dim_t){1000000}, f32) &&
                 !AF(af_sum_all)(&total, NULL, ones) && !AF(af_release_array)(ones) &&
                 AF(af_release_array)(ones) == AF_ERR_INVALID_ARRAY && !dlclose(library);
    return right && total == 1000000 ? path : NULL;
}

int main(int argc, char **argv) {
    void *result = argc == 2 ? argv[1] : NULL;
    for (int round = 0; round < 3 && result; round++) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, use, argv[1]) || pthread_join(thread, &result)) return 1;
    }
    return !result;
}
