#include <stdio.h>
#include <stdlib.h>

struct node {
    int value;
    struct node *next;
};

int main(void) {
    struct node *head = NULL;
    int value;
    while (scanf("%d", &value) == 1) {
        struct node *node = malloc(sizeof *node);
        if (!node) return 1;
        *node = (struct node){value, head};
        head = node;
    }
    while (head) {
        struct node *next = head->next;
        printf("%d\n", head->value);
        head = next;
    }
    return 0;
}
