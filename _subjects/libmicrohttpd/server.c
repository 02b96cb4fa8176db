/* GNU libmicrohttpd, with no router and an event loop for each worker. */
#include <jansson.h>
#include <microhttpd.h>
#include <netdb.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <time.h>

static const char *scenario;
static long long delay_ns;
static char digits[100000 + 1];

/* What a request's state points to: it has been seen, or has also waited. */
static char seen, waited;

/* The library has no timers. All delays are equal, so a queue is in order of time. */
struct sleeper {
    struct MHD_Connection *connection;
    long long due_ns;
    STAILQ_ENTRY(sleeper) next;
};
static STAILQ_HEAD(queue, sleeper) sleepers = STAILQ_HEAD_INITIALIZER(sleepers);
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t arrived = PTHREAD_COND_INITIALIZER;

static long long now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static enum MHD_Result suspend(struct MHD_Connection *connection)
{
    struct sleeper *sleeper = malloc(sizeof *sleeper);
    if (!sleeper)
        return MHD_NO;
    *sleeper = (struct sleeper){.connection = connection, .due_ns = now_ns() + delay_ns};
    MHD_suspend_connection(connection);
    pthread_mutex_lock(&lock);
    STAILQ_INSERT_TAIL(&sleepers, sleeper, next);
    pthread_cond_signal(&arrived);
    pthread_mutex_unlock(&lock);
    return MHD_YES;
}

static void resume_next(void)
{
    pthread_mutex_lock(&lock);
    while (STAILQ_EMPTY(&sleepers))
        pthread_cond_wait(&arrived, &lock);
    struct sleeper *sleeper = STAILQ_FIRST(&sleepers);
    STAILQ_REMOVE_HEAD(&sleepers, next);
    pthread_mutex_unlock(&lock);
    for (long long left; (left = sleeper->due_ns - now_ns()) > 0;)
        nanosleep(&(struct timespec){left / 1000000000, left % 1000000000}, NULL);
    MHD_resume_connection(sleeper->connection);
    free(sleeper);
}

static enum MHD_Result answer(struct MHD_Connection *connection, unsigned status, const char *type, char *body,
                              enum MHD_ResponseMemoryMode mode)
{
    struct MHD_Response *response = body ? MHD_create_response_from_buffer(strlen(body), body, mode) : NULL;
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, type);
    enum MHD_Result result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result handle(void *unused, struct MHD_Connection *connection, const char *path, const char *method,
                              const char *version, const char *upload, size_t *upload_size, void **state)
{
    /* An answer before the whole request is read would close the connection. */
    if (!*state || *upload_size) {
        *state = &seen;
        *upload_size = 0;
        return MHD_YES;
    }
    if (!strcmp(scenario, "json") && strrchr(path, '/') == path && path[1]) {
        json_t *greeting = json_pack("{s:s++}", "message", "Olá ", path + 1, "!!!");
        char *body = json_dumps(greeting, JSON_COMPACT);
        json_decref(greeting);
        return answer(connection, MHD_HTTP_OK, "application/json", body, MHD_RESPMEM_MUST_FREE);
    }
    if (!strcmp(scenario, "large") && !strcmp(path, "/large"))
        return answer(connection, MHD_HTTP_OK, "text/plain", digits, MHD_RESPMEM_PERSISTENT);
    int slow = !strcmp(scenario, "delay") && !strcmp(path, "/rest/hello");
    if (slow && delay_ns && *state != &waited) {
        *state = &waited;
        return suspend(connection);
    }
    if (slow || (!strcmp(scenario, "hello") && !strcmp(path, "/")))
        return answer(connection, MHD_HTTP_OK, "text/plain", "Hello World", MHD_RESPMEM_PERSISTENT);
    return answer(connection, MHD_HTTP_NOT_FOUND, "text/plain", "", MHD_RESPMEM_PERSISTENT);
}

int main(int argc, char **argv)
{
    if (argc > 1 && !strcmp(argv[1], "--version"))
        return puts(MHD_get_version()) == EOF;
    scenario = getenv("SCENARIO");
    delay_ns = atoll(getenv("DELAY_MS")) * 1000000;
    for (int number = 0; number < 20000; number++)
        sprintf(digits + 5 * number, "%05d", number);
    unsigned workers = (unsigned)atoi(getenv("WORKERS"));
    struct addrinfo *address;
    int error = getaddrinfo(getenv("HOST"), getenv("PORT"), &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &address);
    if (error) {
        fprintf(stderr, "HOST and PORT: %s\n", gai_strerror(error));
        return 1;
    }
    unsigned flags = MHD_USE_AUTO_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME;
    if (address->ai_family == AF_INET6)
        flags |= MHD_USE_IPv6;
    if (!MHD_start_daemon(flags, 0, NULL, NULL, handle, NULL, MHD_OPTION_SOCK_ADDR, address->ai_addr,
                          MHD_OPTION_THREAD_POOL_SIZE, workers > 1 ? workers : 0u, MHD_OPTION_CONNECTION_LIMIT, 1u << 20,
                          MHD_OPTION_LISTEN_BACKLOG_SIZE, 65535u, MHD_OPTION_END)) {
        perror("MHD_start_daemon");
        return 1;
    }
    for (;;)
        resume_next();
}
