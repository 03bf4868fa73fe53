// A circular list whose links lie inside its members. The head is a link with no member.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct Ring {
    struct Ring *next, *previous;
} Ring;

#define RING_INITIALIZER(head)                                                                     \
    { &(head), &(head) }

static inline void ring_start(Ring *head) { head->next = head->previous = head; }

static inline bool ring_is_empty(const Ring *head) { return head->next == head; }

static inline void ring_append(Ring *head, Ring *link) {
    link->next = head;
    link->previous = head->previous;
    head->previous->next = link;
    head->previous = link;
}

static inline void ring_remove(Ring *link) {
    link->previous->next = link->next;
    link->next->previous = link->previous;
}

// Visits members whose first field is their link, oldest first. The body may remove the current
// one.
#define RING_EACH(Type, member, head)                                                              \
    for (Type *member = (Type *)(head)->next, *following_;                                         \
         (Ring *)member != (head) && (following_ = (Type *)((Ring *)member)->next, true);          \
         member = following_)
