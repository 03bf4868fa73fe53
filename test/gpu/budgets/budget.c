// Holding a call to its budget.
#include "gpu/budgets/budget.h"

#include <stdio.h>

#include "standin.h"

TestSuite(budgets);

static long largest; // the elements of an argument or a result

static void evaluate(af_array array) {
    bool sparse = false;
    dim_t count = 0;
    OK(af_eval(array));
    OK(af_is_sparse(&sparse, array));
    OK((sparse ? af_sparse_get_nnz : af_get_elements)(&count, array));
    if (count > largest) largest = count;
}

af_array given(af_array array) {
    evaluate(array);
    OK(afx_mem_reset_peaks(0));
    standin_take_log();
    return array;
}

void budget_start(const Budget *budget) {
    setenv("AF_BACKEND", "cuda", 1);
    setenv("STANDIN_SKIP", "work", 0);
    setenv("STANDIN_MEMORY_MIB", "81920", 1);
    standin_answer(budget->answer);
}

static long scratch_in_mib(void) {
    size_t live = 0, peak = 0;
    OK(afx_mem_statistic(&live, 0, AFX_MEM_LIVE));
    OK(afx_mem_statistic(&peak, 0, AFX_MEM_PEAK_LIVE));
    return lround((double)(peak - live) / M);
}

static long either(long first, long otherwise) { return first ? first : otherwise; }

void budget_check(const Budget *budget, const af_array *results, int count) {
    for (int i = 0; i < count; i++) {
        if (results[i]) evaluate(results[i]);
    }
    const StandinLog log = standin_take_log();
    const struct {
        const char *name;
        long spent, most;
    } counts[] = {
        {"launches", log.launches, budget->launches},
        {"narrow", log.narrow, budget->narrow},
        {"vendor", log.vendor, budget->vendor},
        {"waits", log.waits, budget->waits},
        {"blocks", log.blocks, either(budget->blocks, largest / 128 + 1)},
        {"local", log.local, either(budget->local, 64)},
        {"transferred", log.transferred, either(budget->transferred, 4096)},
        {"scratch", scratch_in_mib(), lround(budget->scratch)},
    };
    char excess[512] = "", *end = excess;
    for (int i = 0; i < LENGTH(counts); i++) {
        if (counts[i].spent > counts[i].most)
            end += sprintf(end, "%s %ld > %ld; ", counts[i].name, counts[i].spent, counts[i].most);
    }
    cr_expect(log.launches + log.vendor > 0, "the call asked nothing of the device");
    cr_expect(!*excess, "%sthe log:\n%s", excess, log.lines);
}
