// `spawn_loop PROGRAM INPUT...` runs PROGRAM on each INPUT and checks no output. Its time is a lower
// bound for any grader.
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
    int null_device = open("/dev/null", O_WRONLY);
    for (int index = 2; index < argc; index++) {
        int status, input = open(argv[index], O_RDONLY);
        pid_t child = vfork();
        if (child == 0) {
            dup2(input, 0);
            dup2(null_device, 1);
            execve(argv[1], (char *[]){argv[1], 0}, (char *[]){0});
            _exit(127);
        }
        if (waitpid(child, &status, 0) < 0 || status != 0) return 1;
        close(input);
    }
}
