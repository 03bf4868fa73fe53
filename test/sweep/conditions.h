// What a program may do to the process or the thread in which it calls libaf. A failure to set one
// up ends the process.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Runs the function on a stack of 512 KiB, whose guard is too wide for a frame to step over.
void on_small_stack(void *(*function)(void *), void *argument);

// From now on, signals interrupt the system calls of every thread that does not block them, several
// thousand times a second.
void start_signals(void);

// Another thread forks again and again. On the CPU backend each child computes.
void start_forking(void);
void stop_forking(void);

// Keeps 50,000 arrays alive: stored ones, views and pending ones. It does so only once.
void gather_crowd(void);

// Turkish, which has a decimal comma, and in which i is not the lower case of I.
void enter_locale(void);

// Rounds upwards, flushes to zero, and traps on every floating-point exception. Leaving gives
// whether all that was still so.
void enter_float_mode(void);
bool leave_float_mode(void);

// Leaves the process so many more bytes of address space, or any number after SIZE_MAX.
void limit_address_space(size_t spare);

// Whether AF_BACKEND names the CPU, the only backend that works in a forked child.
bool on_cpu(void);

// Runs the function in a child process, for a limited time. Gives null if it returns or exits with
// status 0, or else how it ended.
const char *in_child(void (*function)(void *), void *argument);
