// The first thread's stack is mapped as it is used, and where address space has run out that kills
// the process instead of failing a call.
#pragma once

// On that thread, maps now as much as a call may use. Only the deepest page becomes resident.
void stack_reserve(void);
