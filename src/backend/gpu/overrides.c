// What the GPU backends do with cooperative kernels, where a thread for each point would not fill
// the card or would read memory many times.
#include "backend/gpu/faster.h"
#include "backend/kernels/image/median_network.kernel.h"
#include "backend/kernels/image/median_search.kernel.h"
#include "backend/kernels/signal/iir.kernel.h"

static bool launch_override(Call *call, const Launch *launch) {
    if (!can_cooperate(call)) return false;
    if (launch->kernel == &kernel_median_network || launch->kernel == &kernel_median_search)
        return median_in_tiles(call, launch);
    return launch->kernel == &kernel_iir && iir_in_blocks(call, launch);
}

const Overrides backend_overrides = {
    .launch = launch_override,
    .convolve = convolve_in_tiles,
    .count_bins = count_bins,
    .union_find = unite_in_tiles,
    .where = list_flags,
    .philox_normal = philox_normal,
};
