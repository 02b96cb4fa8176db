/* H2O as a library, with no router. Each worker has an event loop and a listening socket. */
#define H2O_USE_LIBUV 0
#include <h2o.h>
#include <jansson.h>
#include <netdb.h>
#include <openssl/err.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static h2o_globalconf_t config;
static struct addrinfo *address;
static uint64_t delay_ms;
static SSL_CTX *tls;
static char digits[100000 + 1];
static _Thread_local h2o_timeout_t delay_queue;

struct sleeper {
    h2o_timeout_entry_t timer;
    h2o_req_t *request;
};

static void set_head(h2o_req_t *request, const char *type, size_t length)
{
    request->res.status = 200;
    request->res.reason = "OK";
    request->res.content_length = length;
    h2o_add_header(&request->pool, &request->res.headers, H2O_TOKEN_CONTENT_TYPE, NULL, type, strlen(type));
}

static int answer(h2o_req_t *request, const char *type, const char *body)
{
    set_head(request, type, strlen(body));
    h2o_send_inline(request, body, request->res.content_length);
    return 0;
}

/* A handler returns -1 to decline a request, which then gets a 404. */
static int hello(h2o_handler_t *handler, h2o_req_t *request)
{
    return request->path_normalized.len == 1 ? answer(request, "text/plain", "Hello World") : -1;
}

static int greet(h2o_handler_t *handler, h2o_req_t *request)
{
    h2o_iovec_t name = h2o_iovec_init(request->path_normalized.base + 1, request->path_normalized.len - 1);
    if (name.len == 0 || memchr(name.base, '/', name.len))
        return -1;
    json_t *greeting = json_pack("{s:s+%+}", "message", "Olá ", name.base, name.len, "!!!");
    char *body = json_dumps(greeting, JSON_COMPACT);
    int result = body ? answer(request, "application/json", body) : -1;
    free(body);
    json_decref(greeting);
    return result;
}

/* h2o_send_inline would copy the body. */
static int large(h2o_handler_t *handler, h2o_req_t *request)
{
    static h2o_generator_t whole;
    if (!h2o_memis(request->path_normalized.base, request->path_normalized.len, H2O_STRLIT("/large")))
        return -1;
    h2o_iovec_t body = h2o_iovec_init(digits, sizeof digits - 1);
    set_head(request, "text/plain", body.len);
    h2o_start_response(request, &whole);
    h2o_send(request, &body, !h2o_memis(request->method.base, request->method.len, H2O_STRLIT("HEAD")), H2O_SEND_STATE_FINAL);
    return 0;
}

static void wake(h2o_timeout_entry_t *timer)
{
    answer(((struct sleeper *)timer)->request, "text/plain", "Hello World");
}

static void cancel(void *sleeper)
{
    h2o_timeout_unlink(sleeper);
}

static int delay(h2o_handler_t *handler, h2o_req_t *request)
{
    if (!h2o_memis(request->path_normalized.base, request->path_normalized.len, H2O_STRLIT("/rest/hello")))
        return -1;
    if (delay_ms == 0)
        return answer(request, "text/plain", "Hello World");
    struct sleeper *sleeper = h2o_mem_alloc_shared(&request->pool, sizeof *sleeper, cancel);
    *sleeper = (struct sleeper){.timer.cb = wake, .request = request};
    h2o_timeout_link(request->conn->ctx->loop, &delay_queue, &sleeper->timer);
    return 0;
}

static void on_accept(h2o_socket_t *listener, const char *error)
{
    if (error)
        return;
    for (h2o_socket_t *client; (client = h2o_evloop_socket_accept(listener));)
        h2o_accept(listener->data, client);
}

static void *serve(void *unused)
{
    int on = 1, fd = socket(address->ai_family, SOCK_STREAM, 0);
    if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEPORT, &on, sizeof on) ||
        bind(fd, address->ai_addr, address->ai_addrlen) || listen(fd, 65535)) {
        perror("listen");
        exit(1);
    }
    h2o_context_t context;
    h2o_context_init(&context, h2o_evloop_create(), &config);
    h2o_timeout_init(context.loop, &delay_queue, delay_ms);
    h2o_accept_ctx_t acceptor = {.ctx = &context, .hosts = config.hosts, .ssl_ctx = tls};
    h2o_socket_t *listener = h2o_evloop_socket_create(context.loop, fd, H2O_SOCKET_FLAG_DONT_READ);
    listener->data = &acceptor;
    h2o_socket_read_start(listener, on_accept);
    for (;;)
        h2o_evloop_run(context.loop, INT32_MAX);
    return NULL;
}

static int set_up_tls(const char *certificate, const char *key)
{
    if (!(tls = SSL_CTX_new(TLS_server_method())))
        return 0;
    h2o_ssl_register_alpn_protocols(tls, h2o_alpn_protocols);
    return SSL_CTX_set_min_proto_version(tls, TLS1_3_VERSION) && SSL_CTX_set_ciphersuites(tls, getenv("TLS_CIPHER")) &&
           SSL_CTX_use_certificate_chain_file(tls, certificate) && SSL_CTX_use_PrivateKey_file(tls, key, SSL_FILETYPE_PEM);
}

int main(int argc, char **argv)
{
    if (argc > 1 && !strcmp(argv[1], "--version"))
        return puts(H2O_VERSION) == EOF;
    int error = getaddrinfo(getenv("HOST"), getenv("PORT"), &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &address);
    if (error) {
        fprintf(stderr, "HOST and PORT: %s\n", gai_strerror(error));
        return 1;
    }
    const char *scenario = getenv("SCENARIO");
    delay_ms = (uint64_t)atoll(getenv("DELAY_MS"));
    signal(SIGPIPE, SIG_IGN);
    for (int number = 0; number < 20000; number++)
        sprintf(digits + 5 * number, "%05d", number);
    const char *certificate = getenv("TLS_CERT");
    if (certificate && *certificate && !set_up_tls(certificate, getenv("TLS_KEY"))) {
        ERR_print_errors_fp(stderr);
        return 1;
    }

    h2o_config_init(&config);
    config.server_name = h2o_iovec_init("", 0);
    config.http1.req_timeout = config.http2.idle_timeout = 3600 * 1000;
    h2o_hostconf_t *host = h2o_config_register_host(&config, h2o_iovec_init(H2O_STRLIT("default")), 65535);
    h2o_handler_t *handler = h2o_create_handler(h2o_config_register_path(host, "/", 0), sizeof *handler);
    handler->on_req = !strcmp(scenario, "json")    ? greet
                      : !strcmp(scenario, "delay") ? delay
                      : !strcmp(scenario, "large") ? large
                                                   : hello;

    for (int others = atoi(getenv("WORKERS")) - 1; others > 0; others--) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, serve, NULL))
            return 1;
    }
    serve(NULL);
}
