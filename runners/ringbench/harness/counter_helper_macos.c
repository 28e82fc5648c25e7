/* Installed set-user-ID root on macOS: lets this one process use kperf's counters, gives up root
 * for good, and runs its arguments. The code under test never has a privilege besides that. */
#include <stdio.h>
#include <sys/sysctl.h>
#include <unistd.h>

int main(int argc, char **argv) {
    int self = getpid();
    if (argc < 2) {
        fputs("usage: ringbench-counters PROGRAM [ARGUMENT...]\n", stderr);
        return 2;
    }
    /* If another tool owns the counters, the harness finds out and says that it counts ticks. */
    if (sysctlbyname("kperf.blessed_pid", NULL, NULL, &self, sizeof self))
        perror("ringbench-counters: kperf.blessed_pid");
    if (setgid(getgid()) || setuid(getuid())) {
        perror("ringbench-counters: cannot give up root");
        return 2;
    }
    execv(argv[1], argv + 1);
    perror(argv[1]);
    return 127;
}
