// The least that a server can do, so that the generator is what gets measured.
// It prints its port, and spins for argv[1] microseconds on every request. argv[2] takes the place of its response.
#define _GNU_SOURCE
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

static const char *answer = "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\n"
                            "Date: Thu, 01 Jan 2026 00:00:00 GMT\r\nContent-Length: 11\r\n\r\nHello World";

static long micros(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static void watch(int loop, int fd) {
  epoll_ctl(loop, EPOLL_CTL_ADD, fd, &(struct epoll_event){.events = EPOLLIN, .data.fd = fd});
}

int main(int argc, char **argv) {
  long work = argc > 1 ? atol(argv[1]) : 0;
  answer = argc > 2 ? argv[2] : answer;
  size_t length = strlen(answer);
  struct rlimit files;
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);

  struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
  socklen_t size = sizeof address;
  int listener = socket(AF_INET, SOCK_STREAM, 0), loop = epoll_create1(0);
  if (bind(listener, (struct sockaddr *)&address, size) || listen(listener, 4096) ||
      getsockname(listener, (struct sockaddr *)&address, &size)) {
    perror("listen");
    return 1;
  }
  printf("%d\n", ntohs(address.sin_port));
  fflush(stdout);
  watch(loop, listener);
  watch(loop, STDIN_FILENO);

  for (;;) {
    struct epoll_event events[256];
    char request[4096];
    for (int i = 0, n = epoll_wait(loop, events, 256, -1); i < n; i++) {
      int fd = events[i].data.fd;
      if (fd == STDIN_FILENO) { // the test has ended
        return 0;
      } else if (fd == listener) {
        watch(loop, accept4(listener, NULL, NULL, SOCK_NONBLOCK));
      } else if (recv(fd, request, sizeof request, 0) <= 0) {
        close(fd);
      } else {
        for (long until = work ? micros() + work : 0; until && micros() < until;) {
        }
        send(fd, answer, length, MSG_NOSIGNAL);
      }
    }
  }
}
