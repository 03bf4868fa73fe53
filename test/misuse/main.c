// Misuses every function on the function list, each in a process of its own: misuse [PATTERN].
//
// A search first finds arguments with which the function succeeds. Each argument is then spoilt in
// turn, in every way that its type allows, and each allocation is failed in turn. No call, those of
// the search included, may crash or hang, and none that fails may leak, change anything or be
// silent.
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "faults.h"
#include "harness.h"
#include "trial.h"

enum { TRIES = 20000, LEAST_TRIES = 150, LEADS = 64, SECONDS = 60 };

// These need a GPU backend, or an argument that only the library or a real program can make.
static const char never_succeed[] = "afcl_* afcu_* afx_program_* af_set_memory_manager* "
                                    "af_load_image_memory af_delete_image_memory "
                                    "afx_get_image_memory afx_from_dlpack* "
                                    "af_memory_manager_set_*_fn af_create_sparse_array_from_ptr";

// As function:parameter, where the API gives null a meaning.
static const char may_be_null[] =
    "*release*:* af_delete_*:* afx_scope_end:* afx_scope_begin:parent afx_scope_keep:scope "
    "afx_buffer_*:event *:*imag* "
    "af_device_mem_info:* af_destroy_window:* af_set_axes_limits_compute:z "
    "af_get_kernel_cache_directory:path af_meanvar:* afx_eig*:vectors af_sparse_get_info:*[!n]  "
    "afx_mem_estimate:peak_* afx_wrap_array:strides";
static const char take_any_backend[] = "af_release_array af_get_backend_id";

// Any value of these is a request, if not a wise one.
static const char unbounded[] =
    "*:iter* afx_mem_estimate:count afx_quantile:count afx_mem_set_limit:bytes";

// As function:parameter, the integers that name a dimension.
static const char dimensions[] = "*:dim *:*_dim *:interp_dim? *:*ndims af_*_nn:*_dims af_reorder:*";

static const Signature *function;
static char *doing; // shared with the parent, which reports it after a crash
static int faults;

static void complain(const char *fault, const Outcome *outcome) {
    if (faults++ < 5)
        fprintf(stderr, "%s %s %s (%d: %s)\n", function->name, doing, fault, outcome->error,
                outcome->message);
}

static Outcome run(Choices choices, long granted) {
    Outcome outcome = trial_run(function, choices, granted);
    if (outcome.fault) complain(outcome.fault, &outcome);
    return outcome;
}

// Caches and tables grow on the first runs; a leak goes on.
static Outcome run_checking_leaks(Choices choices, long granted) {
    Outcome first = run(choices, granted), outcome = first;
    for (int again = 0; outcome.error && outcome.blocks > 0; again++) {
        if (again == 5) {
            complain("leaks host memory", &outcome);
            break;
        }
        outcome = trial_run(function, choices, granted);
    }
    return first;
}

static unsigned long hash_words(const char *message) {
    unsigned long hash = 5381;
    for (; *message; message++) {
        if (isalpha((unsigned char)*message)) hash = hash * 33 + (unsigned char)*message;
    }
    return hash;
}

// Follows the messages: arguments that draw a new one have got past a check, and are varied
// further.
static bool find_good_arguments(Choices *good) {
    Choices leads[LEADS] = {{{0}}};
    unsigned long seen[LEADS];
    int lead_count = 0, tries = matches(function->name, never_succeed) ? LEAST_TRIES : TRIES;
    bool found = false;
    for (int try = 0; try < (found ? LEAST_TRIES : tries); try++) {
        int recent = lead_count - 1 - (int)(lrand48() % 3);
        Choices choices = leads[!try                     ? 0
                                : recent >= 0 && try % 2 ? recent
                                                         : lrand48() % lead_count];
        int length = sprintf(doing, "with the candidates");
        for (int i = 0; i < function->count; i++) {
            if (try && lrand48() % function->count < 2)
                choices.of[i] = (int)(lrand48() % candidate_count(&function->parameters[i]));
            if (try && i && function->parameters[i].role == function->parameters[i - 1].role &&
                lrand48() % 8 == 0) {
                choices.of[i] = choices.of[i - 1] % candidate_count(&function->parameters[i]);
            }
            length += sprintf(doing + length, " %d", choices.of[i]);
        }
        Outcome outcome = run(choices, -1);
        if (!outcome.error && !found && !chooses_nothing(function, choices))
            *good = choices, found = true;
        int known = 0;
        while (known < lead_count && seen[known] != hash_words(outcome.message)) known++;
        if (known == LEADS) continue;
        if (known == lead_count) seen[lead_count++] = hash_words(outcome.message);
        leads[known] = choices;
    }
    return found;
}

typedef enum { SKIP, MAY_FAIL, MUST_FAIL } Demand;

static Demand demand_for(const Parameter *p, Badness badness, bool has_other_backend) {
    char place[128];
    snprintf(place, sizeof place, "%s:%s", function->name, p->name);
    bool is_size = badness == BAD_NEGATIVE || badness == BAD_HUGE;
    switch (p->role) {
    case ROLE_HANDLE:
    case ROLE_HANDLES:
        if (badness == BAD_RELEASED && matches(p->type, "afx_program"))
            return SKIP; // the CPU makes none
        if (badness == BAD_NULL) return matches(place, may_be_null) ? MAY_FAIL : MUST_FAIL;
        if (badness == BAD_BACKEND)
            return has_other_backend && !matches(function->name, take_any_backend) ? MUST_FAIL
                                                                                   : SKIP;
        return badness >= BAD_KIND ? MUST_FAIL : SKIP;
    case ROLE_OUTPUT:
        return badness != BAD_NULL ? SKIP : matches(place, may_be_null) ? MAY_FAIL : MUST_FAIL;
    case ROLE_EXTENTS:
        if (!is_size && badness != BAD_NULL) return SKIP;
        return matches(place, may_be_null) ? MAY_FAIL : MUST_FAIL;
    case ROLE_ENUM:
        return !is_size ? SKIP : matches(p->type, "af_someenum_t") ? MAY_FAIL : MUST_FAIL;
    case ROLE_INTEGER:
        if (!is_size || matches(place, unbounded)) return SKIP;
        return matches(place, dimensions) &&
                       !(badness == BAD_NEGATIVE && matches(p->name, "seq_dim"))
                   ? MUST_FAIL
                   : MAY_FAIL;
    case ROLE_REAL: return is_size || badness == BAD_NAN ? MAY_FAIL : SKIP;
    case ROLE_FLAG: return SKIP;
    default: return badness == BAD_NULL ? MAY_FAIL : SKIP;
    }
}

static void spoil_each_argument(Choices good, bool has_other_backend) {
    for (int i = 0; i < function->count; i++) {
        for (Badness badness = BAD_NULL; badness >= BAD_NAN; badness--) {
            Demand demand = demand_for(&function->parameters[i], badness, has_other_backend);
            if (demand == SKIP) continue;
            Choices choices = good;
            choices.of[i] = badness;
            sprintf(doing, "with %s %s", function->parameters[i].name, badness_names[-badness]);
            Outcome outcome = run_checking_leaks(choices, -1);
            if (demand == MUST_FAIL && !outcome.error) complain("succeeded", &outcome);
        }
    }
}

static void fail_each_allocation(Choices good) {
    faults_start(); // by now the function has loaded what it needs
    for (long granted = 0;; granted++) {
        sprintf(doing, "with only %ld allocations granted", granted);
        Outcome outcome = run_checking_leaks(good, granted);
        if (!outcome.starved) return;
        if (outcome.error && outcome.error != AF_ERR_NO_MEM)
            complain("did not give AF_ERR_NO_MEM", &outcome);
    }
}

static bool survives(const Signature *signature, bool has_other_backend) {
    pid_t child = fork();
    if (!child) {
        alarm(SECONDS);
        function = signature;
        Choices good = {{0}};
        bool found = find_good_arguments(&good);
        if (!found && !matches(function->name, never_succeed))
            complain("never succeeded", &(Outcome){0});
        spoil_each_argument(good, has_other_backend);
        if (found) fail_each_allocation(good);
        _exit(faults != 0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    if (WIFSIGNALED(status))
        fprintf(stderr, "%s %s: %s\n", signature->name, doing, strsignal(WTERMSIG(status)));
    return status == 0;
}

int main(int argc, char **argv) {
    doing = shared_memory(256);
    if (!enter_folder() || !freopen("/dev/null", "w", stdout) || af_init()) return 1;
    int passed = 0, failed = 0;
    for (int i = 0; i < signature_count(); i++) {
        Signature signature = signature_at(i);
        if (argc > 1 && !matches(signature.name, argv[1])) continue;
        if (matches(signature.name, UNBUILT_FUNCTIONS)) continue;
        bool has_other_backend = trials_prepare();
        *(survives(&signature, has_other_backend) ? &passed : &failed) += 1;
    }
    remove_folder();
    fprintf(stderr, "%d passed, %d failed\n", passed, failed);
    return failed || !passed;
}
