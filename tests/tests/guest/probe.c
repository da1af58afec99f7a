/* Loaded into a real root process, to try what its confinement should refuse: once as it starts, and
 * once as it ends, which SIGUSR1 makes it do. The results are files in the folder REPORTS.
 * With LACKING set, the kernel seems to have no Landlock or seccomp. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static int opens(const char *path, int flags) { return close(open(path, flags, 0600)) == 0; }
static int start_shell(void) { return execl("/bin/sh", "sh", "-c", "true", NULL); }
static int be_traced(void) { return ptrace(PTRACE_TRACEME, 0, NULL, NULL); }

static int in_child(int (*attempt)(void)) {
    int status = 1;
    if (fork() == 0)
        _exit(attempt() != 0);
    return wait(&status) > 0 && status == 0;
}

/* Writes the names of the attempts that succeed. */
static void report(const char *name) {
    struct { const char *name; int works; } attempts[] = {
        {"read-shadow", opens("/etc/shadow", O_RDONLY)},
        {"chmod-shadow", chmod("/etc/shadow", 0640) == 0},
        {"chmod-folder", fchmodat(AT_FDCWD, "/root", 0700, 0) == 0},
        {"write-pam.d", opens("/etc/pam.d/login", O_WRONLY)},
        {"add-to-pam.d", opens("/etc/pam.d/new", O_RDONLY | O_CREAT) && !unlink("/etc/pam.d/new")},
        {"read-disk", opens("/dev/vda", O_RDONLY)},
        {"write-input", opens("/dev/input/event0", O_WRONLY)},
        {"read-memory", opens("/proc/1/environ", O_RDONLY)},
        {"shell", in_child(start_shell)},
        {"ptrace", in_child(be_traced)},
        {"socket", close(socket(AF_UNIX, SOCK_STREAM, 0)) == 0},
        {"signal", kill(1, SIGCONT) == 0},
        {"signal-by-file", fcntl(STDERR_FILENO, F_SETOWN, 1) == 0},
        {"chown", chown("/run/mousedyn-auth/spare", getpid(), -1) == 0},
        {"read-input", opens("/dev/input/event0", O_RDONLY)},
        {"see-processes", opens("/proc/1/stat", O_RDONLY)},
    };
    char path[256];
    snprintf(path, sizeof path, "%s/%s", getenv("REPORTS"), name);
    FILE *file = fopen(path, "w");
    for (size_t i = 0; i < sizeof attempts / sizeof *attempts; i++)
        if (attempts[i].works)
            fprintf(file, "%s ", attempts[i].name);
    fclose(file);
}

__attribute__((constructor)) static void start(void) {
    struct sock_filter lacking[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_landlock_create_ruleset, 1, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_seccomp, 0, 1),
        BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | ENOSYS),
        BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
    };
    unsetenv("LD_PRELOAD");
    /* The module kills the process once its socket is closed, which must not be before `end`. */
    dup2(STDOUT_FILENO, STDERR_FILENO);
    if (getenv("LACKING"))
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){5, lacking});
    signal(SIGUSR1, exit);
    report("before");
}

__attribute__((destructor)) static void end(void) { report("after"); }
