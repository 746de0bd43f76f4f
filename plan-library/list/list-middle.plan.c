/*---
summary = "Finds the middle of the list at {head}: {slow} takes one step for every two of {fast}."
family = "list"
shapes = { head = "list" }
specialises = ["list-search", "list-last"]
---*/
struct node { int value; struct node *next; };

struct node *plan(struct node *head) {
    struct node *slow = head, *fast = head;
    while (fast && fast->next) {
        slow = slow->next;
        fast = fast->next->next;
    }
    return slow;
}

/* Finds the end of the first half of the list at {head}: {slow} takes one step for every two of {fast}. */
struct node *variant_first_half(struct node *head) {
    if (!head) return 0;
    struct node *slow = head, *fast = head;
    while (fast->next && fast->next->next) {
        slow = slow->next;
        fast = fast->next->next;
    }
    return slow;
}

int example_step_by_step(const struct node *half) {
    for (const struct node *end = half; end != 0; half = half->next) {
        end = end->next;
        if (end == 0) break;
        end = end->next;
    }
    return half->value;
}

/* The two keep their distance. */
struct node *unlike_same_pace(struct node *behind, struct node *ahead) {
    for (; ahead && ahead->next; ahead = ahead->next) behind = behind->next;
    return behind;
}

/* Joins the tests with or, so it follows a null pointer at the end of the list. */
struct node *bug_either_test(struct node *head) {
    struct node *slow = head, *fast = head;
    while (fast || fast->next) {
        slow = slow->next;
        fast = fast->next->next;
    }
    return slow;
}
