/*---
summary = "Checks the list at {head} for a cycle: in one, {fast} comes round to meet {slow}."
family = "list"
specialises = ["list-search", "list-middle"]
---*/
struct node { int value; struct node *next; };
int any_more(void);

int plan(const struct node *head) {
    const struct node *slow = head, *fast = head;
    while (any_more()) {
        slow = slow->next;
        fast = fast->next->next;
        if (slow == fast) return 1;
    }
    return 0;
}

/* Checks a list for a cycle: in one, {fast} starts ahead and comes round to meet {slow}. */
int variant_head_start(const struct node *slow, const struct node *fast) {
    while (slow != fast && any_more()) {
        slow = slow->next;
        fast = fast->next->next;
    }
    return slow == fast;
}

const struct node *example_meeting_point(const struct node *a) {
    const struct node *b = a;
    do {
        if (!b || !b->next) return 0;
        b = b->next;
        b = b->next;
        a = a->next;
    } while (a != b);
    return a;
}

const struct node *unlike_middle(const struct node *a) {
    for (const struct node *b = a; b && b->next; b = b->next->next) a = a->next;
    return a;
}

/* Compares a cursor with itself, so it finds a cycle after the first step. */
const struct node *bug_with_itself(const struct node *a) {
    const struct node *b = a;
    do {
        if (!b || !b->next) return 0;
        b = b->next;
        b = b->next;
        a = a->next;
    } while (a != a);
    return a;
}

/* Compares a cursor with itself, so it finds a cycle after the first step. */
int bug_with_itself_too(const struct node *head) {
    const struct node *slow = head, *fast = head;
    while (any_more()) {
        slow = slow->next;
        fast = fast->next->next;
        if (slow == slow) return 1;
    }
    return 0;
}
