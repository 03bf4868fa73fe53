// A custom memory manager hears of the user's own OpenCL contexts.
#define CL_TARGET_OPENCL_VERSION 120
#include <af/opencl.h>

#include "support/support.h"

SUITE(opencl_manager);

static int added = -1, removed = -1;

static void add(af_memory_manager self, int device) { added = device; }

static void take_away(af_memory_manager self, int device) { removed = device; }

static af_err allocate(af_memory_manager self, void **pointer, int user_lock, unsigned ndims,
                       dim_t *dims, unsigned element_size) {
    return AF_ERR_NO_MEM;
}

static af_err unlock(af_memory_manager self, void *pointer, int user) { return AF_SUCCESS; }

Test(opencl_manager, is_told_of_each_device_that_comes_and_goes) {
    af_memory_manager self;
    cl_device_id id;
    int own;
    OK(af_get_device_count(&own) || afcl_get_device_id(&id) || af_create_memory_manager(&self));
    OK(af_memory_manager_set_alloc_fn(self, allocate) ||
       af_memory_manager_set_unlock_fn(self, unlock) ||
       af_memory_manager_set_add_memory_management_fn(self, add) ||
       af_memory_manager_set_remove_memory_management_fn(self, take_away) ||
       af_set_memory_manager(self));
    cl_context context = clCreateContext(NULL, 1, &id, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, id, 0, NULL);
    OK(afcl_add_device_context(id, context, queue));
    cr_expect(added == own && removed == -1);
    OK(afcl_delete_device_context(id, context) || af_release_memory_manager(self));
    cr_expect_eq(removed, own);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}
