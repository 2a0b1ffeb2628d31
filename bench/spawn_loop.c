// The floor for any grader: spawn_loop PROGRAM INPUT... runs PROGRAM on each INPUT and checks nothing.
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int count, char **words) {
    int sink = open("/dev/null", O_WRONLY);
    for (int at = 2; at < count; at++) {
        int status, input = open(words[at], O_RDONLY);
        pid_t child = vfork();
        if (child == 0) {
            dup2(input, 0);
            dup2(sink, 1);
            execve(words[1], (char *[]){words[1], 0}, (char *[]){0});
            _exit(127);
        }
        if (waitpid(child, &status, 0) < 0 || status != 0) return 1;
        close(input);
    }
}
